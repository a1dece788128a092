#include "base/fp-json-scanner.h"

#define ONES G_GUINT64_CONSTANT (0x0101010101010101)
#define REPLACEMENT_CHARACTER 0xfffd

enum
{
  BLANK = 1 << 0,
  ENDS_STRING = 1 << 1, /* after a quote */
  ENDS_WORD = 1 << 2,
};

static const guint8 classes[256] = {
  ['\0'] = ENDS_WORD,
  [' '] = BLANK | ENDS_WORD,
  ['\t'] = BLANK | ENDS_WORD,
  ['\r'] = BLANK | ENDS_WORD,
  ['\n'] = BLANK | ENDS_WORD | ENDS_STRING,
  [','] = BLANK | ENDS_WORD | ENDS_STRING,
  [':'] = ENDS_WORD | ENDS_STRING,
  ['}'] = ENDS_WORD | ENDS_STRING,
  [']'] = ENDS_WORD | ENDS_STRING,
  ['{'] = ENDS_WORD,
  ['['] = ENDS_WORD,
  ['"'] = ENDS_WORD,
};

static inline gboolean
is (char c, guint8 class)
{
  return (classes[(guchar)c] & class) != 0;
}

static inline const char *
skip_blanks (const char *at, const char *end)
{
  while (at < end && is (*at, BLANK))
    at++;
  return at;
}

gboolean
fp_json_skip_blanks (FpJsonScanner *scanner)
{
  scanner->at = skip_blanks (scanner->at, scanner->end);
  return scanner->at < scanner->end;
}

/* The lowest bit that is set lies in the first byte that equals `c`. */
static inline guint64
match_bytes (guint64 word, guchar c)
{
  const guint64 differences = word ^ (ONES * c);

  return (differences - ONES) & ~differences & (ONES << 7);
}

static inline const char *
find_quote_or_backslash (const char *at, const char *end)
{
  for (guint64 word; end - at >= (gssize)sizeof word; at += sizeof word)
    {
      memcpy (&word, at, sizeof word);
      word = GUINT64_FROM_LE (word);

      const guint64 matches = match_bytes (word, '"') | match_bytes (word, '\\');
      if (matches != 0)
        return at + __builtin_ctzll (matches) / 8;
    }
  while (at < end && *at != '"' && *at != '\\')
    at++;
  return at;
}

/* What comes after a quote and any spaces, which tells whether that quote closes its string. */
static const char *
find_follower (const char *quote, const char *end)
{
  const char *at = quote + 1;

  while (at < end && is (*at, BLANK) && !is (*at, ENDS_STRING))
    at++;
  return at;
}

static gboolean
is_closing (const char *quote, const char *end)
{
  const char *follower = find_follower (quote, end);

  return follower == end || is (*follower, ENDS_STRING);
}

static FpJsonKind
close_string (FpJsonScanner *scanner, FpJsonToken *token, const char *quote)
{
  const char *next = quote + 1;

  while (next < scanner->end && g_ascii_isspace (*next))
    next++;
  token->end = quote;
  if (next == scanner->end && scanner->has_more)
    return FP_JSON_CUT;

  const gboolean is_key = next < scanner->end && *next == ':';
  scanner->at = next + is_key;
  return is_key ? FP_JSON_KEY : FP_JSON_STRING;
}

/* Whether the last quote of a text, which is escaped, is followed by the ends of what holds its
 * string. Otherwise that string was cut. */
static gboolean
is_before_ends (const char *quote, const char *end)
{
  while (end > quote + 1 && is (end[-1], BLANK))
    end--;
  return (quote + 1 < end && quote[1] == '}')
         || ((end[-1] == '}' || end[-1] == ']') && memchr (quote, '\\', end - quote) == NULL);
}

/* `at` is the string's first quote or backslash. */
G_GNUC_NO_INLINE static FpJsonKind
read_unusual_string (FpJsonScanner *scanner, FpJsonToken *token, const char *at)
{
  const char *const end = scanner->end;
  const char *escaped_quote = NULL; /* the latest that could close the string, as in "C:\" */
  gboolean has_raw_quote = FALSE;

  for (; at < end; at = find_quote_or_backslash (at + 1, end))
    if (*at == '\\')
      {
        token->has_backslash = TRUE;
        if (++at == end)
          break;
        if (*at == '"')
          escaped_quote = is_closing (at, end) ? at : NULL;
      }
    else
      {
        const char *closing = is_closing (at, end) ? at : escaped_quote;

        if (closing != NULL)
          {
            const FpJsonKind kind = close_string (scanner, token, closing);

            /* Such a key is a string that was cut, and the start of whatever was written next. */
            return kind == FP_JSON_KEY && has_raw_quote ? FP_JSON_BAD : kind;
          }
        has_raw_quote = TRUE;
      }

  if (!scanner->has_more && escaped_quote != NULL && is_before_ends (escaped_quote, end))
    return close_string (scanner, token, escaped_quote);
  scanner->at = token->end = end;
  return FP_JSON_CUT;
}

static inline FpJsonKind
read_string (FpJsonScanner *scanner, FpJsonToken *token)
{
  const char *at = find_quote_or_backslash (++token->start, scanner->end);

  token->end = at;
  if (G_LIKELY (scanner->end - at > 1 && *at == '"'))
    {
      if (at[1] == ':')
        {
          scanner->at = at + 2;
          return FP_JSON_KEY;
        }
      if (at[1] == ',' || at[1] == '}')
        {
          scanner->at = at + 1;
          return FP_JSON_STRING;
        }
    }
  return read_unusual_string (scanner, token, at);
}

static inline FpJsonKind
read_word (FpJsonScanner *scanner, FpJsonToken *token)
{
  const char *at = token->start;

  while (at < scanner->end && !is (*at, ENDS_WORD))
    at++;
  scanner->at = token->end = at;
  if (at == token->start)
    return FP_JSON_BAD;
  return at == scanner->end && scanner->has_more ? FP_JSON_CUT : FP_JSON_WORD;
}

G_ALWAYS_INLINE static inline FpJsonKind
read_token (FpJsonScanner *scanner, FpJsonToken *token)
{
  const char *at = skip_blanks (scanner->at, scanner->end);

  token->start = token->end = scanner->at = at;
  token->has_backslash = FALSE;
  if (G_UNLIKELY (at == scanner->end))
    return token->kind = FP_JSON_CUT;
  if (*at == '"')
    return token->kind = read_string (scanner, token);
  if (*at != '{' && *at != '}' && *at != '[' && *at != ']')
    return token->kind = read_word (scanner, token);
  token->end = ++scanner->at;
  return token->kind = *at == '{'   ? FP_JSON_OBJECT
                       : *at == '}' ? FP_JSON_OBJECT_END
                       : *at == '[' ? FP_JSON_ARRAY
                                    : FP_JSON_ARRAY_END;
}

FpJsonKind
fp_json_read_token (FpJsonScanner *scanner, FpJsonToken *token)
{
  return read_token (scanner, token);
}

/* From after the opening bracket to after the closing one. Returns `outermost`, or the fault. */
G_GNUC_NO_INLINE static FpJsonKind
skip_contents (FpJsonScanner *scanner, FpJsonKind outermost, guint max_depth)
{
  guint8 open[FP_JSON_MAX_DEPTH];
  guint depth = 1;
  gboolean is_after_key = FALSE;

  open[0] = outermost;
  while (depth > 0)
    {
      FpJsonToken token;
      const FpJsonKind kind = read_token (scanner, &token);
      const gboolean wants_key = open[depth - 1] == FP_JSON_OBJECT && !is_after_key;

      if (kind == (wants_key ? FP_JSON_OBJECT_END : FP_JSON_ARRAY_END) && !is_after_key)
        depth--;
      else if (wants_key ? kind != FP_JSON_KEY : !fp_json_is_value (kind))
        return kind == FP_JSON_CUT ? FP_JSON_CUT : FP_JSON_BAD;
      else if (kind == FP_JSON_OBJECT || kind == FP_JSON_ARRAY)
        {
          if (depth >= MIN (max_depth, FP_JSON_MAX_DEPTH))
            return FP_JSON_TOO_DEEP;
          open[depth++] = kind;
        }
      is_after_key = kind == FP_JSON_KEY;
    }
  return outermost;
}

FpJsonKind
fp_json_read_value (FpJsonScanner *scanner, FpJsonToken *value, guint max_depth)
{
  const FpJsonKind kind = read_token (scanner, value);

  if (kind == FP_JSON_OBJECT || kind == FP_JSON_ARRAY)
    {
      value->kind = skip_contents (scanner, kind, max_depth);
      value->end = scanner->at;
    }
  else if (!fp_json_is_value (kind) && kind != FP_JSON_CUT)
    value->kind = FP_JSON_BAD;
  return value->kind;
}

/* "\uXXXX", or -1. */
static int
parse_code_unit (const char *at, const char *end)
{
  int unit = 0;

  if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
    return -1;
  for (int i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }
  return unit;
}

/* Returns the escape's end, or NULL if JSON has no such escape. */
static const char *
append_escape (GString *text, const char *at, const char *end)
{
  static const char letters[] = "\"\\/bfnrt'";
  static const char meanings[] = "\"\\/\b\f\n\r\t'";
  const char *letter = end - at > 1 && at[1] != '\0' ? strchr (letters, at[1]) : NULL;
  const int unit = parse_code_unit (at, end);

  if (letter != NULL)
    {
      g_string_append_c (text, meanings[letter - letters]);
      return at + 2;
    }
  if (unit < 0)
    return NULL;

  const int low = parse_code_unit (at + 6, end);
  if (unit >= 0xd800 && unit < 0xdc00 && low >= 0xdc00 && low < 0xe000)
    {
      g_string_append_unichar (text, 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00));
      return at + 12;
    }
  g_string_append_unichar (text, unit >= 0xd800 && unit < 0xe000 ? REPLACEMENT_CHARACTER : unit);
  return at + 6;
}

void
fp_json_unescape (const FpJsonToken *token, GString *text, FpJsonBackslashes backslashes)
{
  const gsize length_before = text->len;
  const char *at = token->start;

  for (const char *backslash;
       token->has_backslash && (backslash = memchr (at, '\\', token->end - at)) != NULL;)
    {
      g_string_append_len (text, at, backslash - at);
      at = append_escape (text, backslash, token->end);
      if (at == NULL && backslashes == FP_JSON_ALL_OR_NONE)
        {
          g_string_truncate (text, length_before);
          at = token->start;
          break;
        }
      if (at == NULL)
        {
          g_string_append_c (text, '\\');
          at = backslash + 1;
        }
    }
  g_string_append_len (text, at, token->end - at);
}
