/* A pull tokenizer for JSON as programs write it with printf(). It copies nothing, and its whole
 * state is a position, so a caller that has only a part of the text starts again when it has more.
 *
 * Commas count as blanks. Any bare word is a value, such as NaN or -1.#IND. A string may hold
 * control characters, and backslashes and quotes that were not escaped. */
#pragma once

#include <glib.h>
#include <string.h>

#define FP_JSON_MAX_DEPTH 1000

typedef enum
{
  FP_JSON_STRING,
  FP_JSON_WORD, /* a number, true, false or null too */
  FP_JSON_OBJECT,
  FP_JSON_ARRAY,

  FP_JSON_KEY,
  FP_JSON_OBJECT_END,
  FP_JSON_ARRAY_END,

  FP_JSON_CUT, /* the text ends too soon */
  FP_JSON_BAD,
  FP_JSON_TOO_DEEP,
} FpJsonKind;

/* Strings and keys are without their quotes. So is what there is of a string that is cut. */
typedef struct
{
  const char *start;
  const char *end;
  FpJsonKind kind;
  gboolean has_backslash;
} FpJsonToken;

typedef struct
{
  const char *at;
  const char *end;
  gboolean has_more; /* the text goes on past `end` */
} FpJsonScanner;

static inline gboolean
fp_json_is_value (FpJsonKind kind)
{
  return kind <= FP_JSON_ARRAY;
}

/* `text` is not empty. */
static inline gboolean
fp_json_token_is (const FpJsonToken *token, const char *text)
{
  return (gsize)(token->end - token->start) == strlen (text) && *token->start == *text
         && memcmp (token->start, text, strlen (text)) == 0;
}

/* Returns whether any text is left. */
gboolean fp_json_skip_blanks (FpJsonScanner *scanner);

/* An object or array is only its opening bracket. */
FpJsonKind fp_json_read_token (FpJsonScanner *scanner, FpJsonToken *token);

/* An object or array is whole, and checked. What is no value is FP_JSON_BAD. */
FpJsonKind fp_json_read_value (FpJsonScanner *scanner, FpJsonToken *value, guint max_depth);

/* What a backslash means if it starts no escape of JSON's. It always stands for itself. */
typedef enum
{
  FP_JSON_ALL_OR_NONE, /* so do all the others, as in "C:\src\new": the writer escaped nothing */
  FP_JSON_EACH_ALONE,
} FpJsonBackslashes;

/* Appends a string or key without its escapes. The result need not be UTF-8. */
void fp_json_unescape (const FpJsonToken *token, GString *text, FpJsonBackslashes backslashes);
