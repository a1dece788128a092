/* The tokens of CTF 1.8's metadata language. After the first error there are no more. */
#pragma once

#include "base/fp-base.h"

#include <string.h>

typedef enum
{
  FP_TSDL_END,
  FP_TSDL_WORD,
  FP_TSDL_NUMBER,
  FP_TSDL_STRING,
  FP_TSDL_SIGN
} FpTsdlToken;

typedef struct
{
  const char *text;
  FpTsdlToken token;
  const char *start; /* of the token */
  gsize length;
  GError *error;
} FpTsdlLexer;

void fp_tsdl_advance (FpTsdlLexer *lexer);

/* Sets the error, with the token's line, unless there is one. */
void fp_tsdl_fail (FpTsdlLexer *lexer, const char *format, ...) G_GNUC_PRINTF (2, 3);
void fp_tsdl_fail_syntax (FpTsdlLexer *lexer);

/* With its sign, in two's complement. */
guint64 fp_tsdl_take_number (FpTsdlLexer *lexer);

/* Appends a word, or what a string stands for. */
void fp_tsdl_take_text (FpTsdlLexer *lexer, GString *text);

static inline gboolean
fp_tsdl_is_at (const FpTsdlLexer *lexer, const char *token)
{
  return lexer->length == strlen (token) && memcmp (lexer->start, token, strlen (token)) == 0;
}

static inline gboolean
fp_tsdl_accept (FpTsdlLexer *lexer, const char *token)
{
  if (!fp_tsdl_is_at (lexer, token))
    return FALSE;
  fp_tsdl_advance (lexer);
  return TRUE;
}

static inline void
fp_tsdl_expect (FpTsdlLexer *lexer, const char *token)
{
  if (!fp_tsdl_accept (lexer, token))
    fp_tsdl_fail_syntax (lexer);
}
