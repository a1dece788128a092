#include "config.h"

#include "readers/ctf/direct/fp-tsdl-lexer.h"

#include <errno.h>
#include <glib/gi18n.h>

#define MAX_QUOTED_LENGTH 40

void
fp_tsdl_fail (FpTsdlLexer *lexer, const char *format, ...)
{
  guint line = 1;
  va_list args;

  if (lexer->error != NULL)
    return;
  for (const char *c = lexer->text; c < lexer->start; c++)
    line += *c == '\n';
  va_start (args, format);
  lexer->error = g_error_new_valist (FP_ERROR, FP_ERROR_INPUT, format, args);
  va_end (args);
  g_prefix_error (&lexer->error, _ ("line %u: "), line);
  lexer->token = FP_TSDL_END;
  lexer->length = 0;
}

void
fp_tsdl_fail_syntax (FpTsdlLexer *lexer)
{
  if (lexer->token == FP_TSDL_END)
    fp_tsdl_fail (lexer, _ ("the text ends inside a declaration"));
  else
    fp_tsdl_fail (lexer, _ ("syntax error at “%.*s”"), (int)MIN (lexer->length, MAX_QUOTED_LENGTH),
                  lexer->start);
}

/* An unclosed comment is left, and so is a syntax error. */
static const char *
skip_blanks (const char *c)
{
  for (const char *end;;)
    if (g_ascii_isspace (*c))
      c++;
    else if (c[0] == '/' && c[1] == '/')
      c += strcspn (c, "\n");
    else if (c[0] == '/' && c[1] == '*' && (end = strstr (c + 2, "*/")) != NULL)
      c = end + 2;
    else
      return c;
}

void
fp_tsdl_advance (FpTsdlLexer *lexer)
{
  if (lexer->error != NULL)
    return;

  const char *c = lexer->start = skip_blanks (lexer->start + lexer->length);
  if (g_ascii_isalnum (*c) || *c == '_')
    {
      lexer->token = g_ascii_isdigit (*c) ? FP_TSDL_NUMBER : FP_TSDL_WORD;
      while (g_ascii_isalnum (*c) || *c == '_')
        c++;
    }
  else if (*c == '"')
    {
      for (c++; *c != '"' && *c != '\0'; c++)
        c += c[0] == '\\' && c[1] != '\0';
      lexer->token = *c == '"' ? FP_TSDL_STRING : FP_TSDL_SIGN;
      c += *c == '"';
    }
  else if (*c == '\0')
    lexer->token = FP_TSDL_END;
  else
    {
      lexer->token = FP_TSDL_SIGN;
      c += c[0] == ':' && c[1] == '=' ? 2 : c[0] == '.' && c[1] == '.' && c[2] == '.' ? 3 : 1;
    }
  lexer->length = c - lexer->start;
}

guint64
fp_tsdl_take_number (FpTsdlLexer *lexer)
{
  const gboolean is_negative = !fp_tsdl_accept (lexer, "+") && fp_tsdl_accept (lexer, "-");
  char *end = NULL;

  errno = 0;
  const guint64 number
      = lexer->token == FP_TSDL_NUMBER ? g_ascii_strtoull (lexer->start, &end, 0) : 0;
  if (end == NULL || errno != 0 || end + strspn (end, "uUlL") != lexer->start + lexer->length)
    fp_tsdl_fail_syntax (lexer);
  fp_tsdl_advance (lexer);
  return is_negative ? -number : number;
}

void
fp_tsdl_take_text (FpTsdlLexer *lexer, GString *text)
{
  if (lexer->token == FP_TSDL_WORD)
    g_string_append_len (text, lexer->start, (gssize)lexer->length);
  else if (lexer->token == FP_TSDL_STRING)
    {
      g_autofree char *escaped = g_strndup (lexer->start + 1, lexer->length - 2);
      g_autofree char *plain = g_strcompress (escaped);
      g_string_append (text, plain);
    }
  else
    fp_tsdl_fail_syntax (lexer);
  fp_tsdl_advance (lexer);
}
