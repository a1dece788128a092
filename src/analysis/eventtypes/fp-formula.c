#include "eventtypes/fp-formula.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *text;
  FpToken token;
  guint depth;
  FpTextSpan *mistake;
  GError **error;
} Parser;

static gboolean
is_name_character (const char *at)
{
  const gunichar character = g_utf8_get_char_validated (at, -1);

  return character == '_' || (g_unichar_validate (character) && g_unichar_isalnum (character));
}

static const char *
skip_digits (const char *at)
{
  return at + strspn (at, "0123456789");
}

FpToken
fp_formula_next_token (const char *text, guint offset)
{
  const char *start = text + offset + strspn (text + offset, " \t\r\n");
  const char *end = start;
  FpTokenKind kind = FP_TOKEN_END;

  if (g_ascii_isdigit (*start) || (*start == '.' && g_ascii_isdigit (start[1])))
    {
      kind = FP_TOKEN_NUMBER;
      end = skip_digits (start);
      if (*end == '.')
        end = skip_digits (end + 1);
    }
  else if (is_name_character (start))
    for (kind = FP_TOKEN_NAME; is_name_character (end);)
      end = g_utf8_next_char (end);
  else if (*start != '\0')
    {
      kind = strchr ("+-*/()", *start) != NULL ? FP_TOKEN_SYMBOL : FP_TOKEN_STRAY;
      end = g_utf8_find_next_char (start, NULL);
    }
  return (FpToken){ kind, { start - text, end - text } };
}

gboolean
fp_formula_is_name (const char *text)
{
  const FpToken token = fp_formula_next_token (text, 0);

  return token.kind == FP_TOKEN_NAME && token.span.start == 0 && text[token.span.end] == '\0';
}

char *
fp_formula_replace_name (const char *text, const char *from, const char *to)
{
  GString *result = g_string_new (NULL);
  guint copied = 0;

  for (FpToken token = fp_formula_next_token (text, 0); token.kind != FP_TOKEN_END;
       token = fp_formula_next_token (text, token.span.end))
    if (token.kind == FP_TOKEN_NAME && token.span.end - token.span.start == strlen (from)
        && g_str_has_prefix (text + token.span.start, from))
      {
        g_string_append_len (result, text + copied, token.span.start - copied);
        g_string_append (result, to);
        copied = token.span.end;
      }
  return g_string_free (g_string_append (result, text + copied), FALSE);
}

static gboolean
fail (const Parser *parser, FpTextSpan span, const char *reason)
{
  *parser->mistake = span;
  g_set_error_literal (parser->error, FP_ERROR, FP_ERROR_USAGE, reason);
  return FALSE;
}

static gboolean
fail_at_token (const Parser *parser, const char *reason)
{
  return fail (parser, parser->token.span,
               parser->token.kind == FP_TOKEN_STRAY
                   ? _ ("This character has no meaning in a formula")
                   : reason);
}

static void
advance (Parser *parser)
{
  parser->token = fp_formula_next_token (parser->text, parser->token.span.end);
}

static gboolean
is_at (const Parser *parser, char symbol)
{
  return parser->text[parser->token.span.start] == symbol;
}

static gboolean
take (Parser *parser, char symbol)
{
  if (!is_at (parser, symbol))
    return FALSE;
  advance (parser);
  return TRUE;
}

static gboolean
parse_number (Parser *parser, FpDecimal *number)
{
  const FpTextSpan span = parser->token.span;
  guint scale = 0;
  gboolean after_point = FALSE;

  *number = (FpDecimal){ 0 };
  for (guint i = span.start; i < span.end; i++)
    {
      const int digit = g_ascii_digit_value (parser->text[i]);

      scale += after_point;
      if (digit < 0)
        after_point = TRUE;
      else if ((!after_point && !fp_decimal_multiply (*number, (FpDecimal){ 10 }, number))
               || (digit > 0
                   && (scale > FP_DECIMAL_MAX_SCALE
                       || !fp_decimal_add (*number, (FpDecimal){ digit, scale }, number))))
        return fail (parser, span, _ ("This number has too many digits"));
    }
  advance (parser);
  return TRUE;
}

static FpFormula *parse_formula (Parser *parser);

static gboolean
parse_group (Parser *parser, FpFormulaTerm *term)
{
  if (++parser->depth > FP_FORMULA_MAX_NESTING)
    return fail_at_token (parser, _ ("Parentheses are nested more than 32 deep"));
  advance (parser);
  term->group = parse_formula (parser);
  if (term->group == NULL)
    return FALSE;
  if (!is_at (parser, ')'))
    return fail (parser, term->span, _ ("This parenthesis is never closed"));
  term->span.end = parser->token.span.end;
  parser->depth--;
  advance (parser);
  return TRUE;
}

static gboolean
parse_term (Parser *parser, FpFormula *formula)
{
  const gboolean is_negative = !take (parser, '+') && take (parser, '-');
  const FpToken first = parser->token;
  gboolean may_end = first.kind == FP_TOKEN_NUMBER;

  g_array_set_size (formula->terms, formula->terms->len + 1);
  FpFormulaTerm *term = &g_array_index (formula->terms, FpFormulaTerm, formula->terms->len - 1);

  term->factor = FP_DECIMAL_ONE;
  if (first.kind == FP_TOKEN_NUMBER)
    {
      if (!parse_number (parser, &term->factor))
        return FALSE;
      may_end = !take (parser, '*');
    }
  if (is_negative)
    term->factor.mantissa *= -1;
  term->span = parser->token.span;
  if (is_at (parser, '('))
    return parse_group (parser, term);
  if (parser->token.kind == FP_TOKEN_NAME)
    {
      term->name = g_strndup (parser->text + term->span.start, term->span.end - term->span.start);
      advance (parser);
      return TRUE;
    }
  if (!may_end || parser->token.kind == FP_TOKEN_STRAY)
    return fail_at_token (parser, _ ("The name of an event type is missing"));
  term->span = first.span;
  return term->factor.mantissa == 0
         || fail (parser, first.span,
                  _ ("A number must stand before a name, as in “10 Ir” or “0.001 time”"));
}

/* `A + B / C` would mean one thing to a mathematician and another as the ratio of two sums. */
static gboolean
parse_terms (Parser *parser, FpFormula *formula)
{
  while (parse_term (parser, formula))
    {
      const gboolean divides = is_at (parser, '/');

      if (parser->token.kind == FP_TOKEN_END || is_at (parser, ')'))
        return TRUE;
      if (is_at (parser, '*'))
        return fail_at_token (parser,
                              _ ("Only a number can multiply, and it comes first, as in “2 * Ir”"));
      if (!divides && !is_at (parser, '+') && !is_at (parser, '-'))
        return fail_at_token (parser, _ ("A + or - is missing"));
      if (divides && formula->is_ratio)
        return fail_at_token (parser, _ ("A formula can divide only once"));
      if (formula->is_ratio || (divides && formula->terms->len > 1))
        return fail_at_token (parser, _ ("A sum in a ratio needs parentheses"));
      formula->is_ratio = take (parser, '/');
    }
  return FALSE;
}

static void
clear_term (gpointer data)
{
  FpFormulaTerm *term = data;

  g_free (term->name);
  g_clear_pointer (&term->group, fp_formula_free);
}

static FpFormula *
parse_formula (Parser *parser)
{
  g_autoptr (FpFormula) formula = g_new0 (FpFormula, 1);
  const gboolean is_blank = parser->depth == 0 && parser->token.kind == FP_TOKEN_END;

  formula->terms = g_array_new (FALSE, TRUE, sizeof (FpFormulaTerm));
  g_array_set_clear_func (formula->terms, clear_term);
  return is_blank || parse_terms (parser, formula) ? g_steal_pointer (&formula) : NULL;
}

FpFormula *
fp_formula_parse (const char *text, FpTextSpan *mistake, GError **error)
{
  Parser parser = { text, .mistake = mistake, .error = error };

  if (strlen (text) > FP_FORMULA_MAX_LENGTH)
    {
      fail (&parser, (FpTextSpan){ 0 }, _ ("The formula is longer than 10,000 bytes"));
      return NULL;
    }
  advance (&parser);

  g_autoptr (FpFormula) formula = parse_formula (&parser);
  if (formula != NULL && parser.token.kind != FP_TOKEN_END)
    {
      fail_at_token (&parser, _ ("This parenthesis was never opened"));
      return NULL;
    }
  return g_steal_pointer (&formula);
}

void
fp_formula_free (FpFormula *formula)
{
  g_array_unref (formula->terms);
  g_free (formula);
}
