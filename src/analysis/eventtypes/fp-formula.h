/* The syntax of formulas, which needs no recording. docs/formulas.md has the grammar. */
#pragma once

#include "base/fp-base.h"
#include "eventtypes/fp-decimal.h"

#define FP_FORMULA_MAX_NESTING 32
#define FP_FORMULA_MAX_LENGTH 10000

/* Bytes [start, end) of a formula's text. */
typedef struct
{
  guint start;
  guint end;
} FpTextSpan;

typedef enum
{
  FP_TOKEN_END,
  FP_TOKEN_NAME,
  FP_TOKEN_NUMBER,
  FP_TOKEN_SYMBOL, /* one of + - * / ( ) */
  FP_TOKEN_STRAY,
} FpTokenKind;

typedef struct
{
  FpTokenKind kind;
  FpTextSpan span;
} FpToken;

/* The first token at or after byte `offset`. Any text divides into tokens. */
FpToken fp_formula_next_token (const char *text, guint offset);

gboolean fp_formula_is_name (const char *text);

/* `text` with each use of the name `from` replaced, and the rest as it was typed. */
char *fp_formula_replace_name (const char *text, const char *from, const char *to);

typedef struct FpFormula FpFormula;

/* A factor times a name or a formula in parentheses. With neither, it is the number 0. */
typedef struct
{
  FpDecimal factor;
  char *name;
  FpFormula *group;
  FpTextSpan span; /* of the name or the group */
} FpFormulaTerm;

struct FpFormula
{
  GArray *terms;     /* of FpFormulaTerm */
  gboolean is_ratio; /* then there are two terms, and the second divides the first */
};

/* On failure, `mistake` is the place that the error is about. */
FpFormula *fp_formula_parse (const char *text, FpTextSpan *mistake, GError **error);
void fp_formula_free (FpFormula *formula);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFormula, fp_formula_free)
