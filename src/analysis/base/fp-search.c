#include "base/fp-search.h"

/* The letter after a backslash, as in \S, is not text. */
static gboolean
has_capital (const char *pattern)
{
  for (const char *p = pattern; *p != '\0'; p = g_utf8_next_char (p))
    if (*p == '\\' && p[1] != '\0')
      p++;
    else if (g_unichar_isupper (g_utf8_get_char (p)))
      return TRUE;
  return FALSE;
}

GRegex *
fp_search_compile (const char *text, gboolean is_regex, GError **error)
{
  g_autofree char *pattern = is_regex ? g_strdup (text) : g_regex_escape_string (text, -1);

  return g_regex_new (pattern, has_capital (pattern) ? 0 : G_REGEX_CASELESS, 0, error);
}
