#include "config.h"

#include "base/fp-locale.h"

#include "base/fp-program-files.h"

#include <langinfo.h>
#include <libintl.h>
#include <locale.h>

void
fp_locale_init (void)
{
  g_autofree char *folder = fp_find_program_file ("flamepath-locale", FP_LOCALEDIR);

  setlocale (LC_ALL, "");
  /* All text is UTF-8 here, and the separator of a locale in Latin-1 is not. */
  if (!g_utf8_validate (nl_langinfo (THOUSEP), -1, NULL))
    setlocale (LC_NUMERIC, "C");
  bindtextdomain (GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

void
fp_locale_make_neutral (void)
{
  setlocale (LC_MESSAGES, "C");
  setlocale (LC_NUMERIC, "C");
}

gboolean
fp_locale_has_decimal_comma (void)
{
  return g_str_equal (nl_langinfo (RADIXCHAR), ",");
}

static gboolean
starts_with_groups (const char *text, const char *separator, const char *then)
{
  g_autofree char *escaped = g_regex_escape_string (separator, -1);
  g_autofree char *pattern = g_strdup_printf ("^[-+]?[1-9]\\d{0,2}%s\\d{3}%s", escaped, then);

  return *separator != '\0' && g_regex_match_simple (pattern, text, 0, 0);
}

char *
fp_locale_respell_number (const char *typed)
{
  const char *separator = nl_langinfo (THOUSEP);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const char *p = typed; *p != '\0'; p = g_utf8_next_char (p))
    if (!g_unichar_isspace (g_utf8_get_char (p)))
      g_string_append_unichar (text, g_utf8_get_char (p));
  g_string_replace (text, "−", "-", 0);

  /* One separator with nothing after its digits may be another country's decimal sign. */
  if (strpbrk (separator, ".,") != NULL && starts_with_groups (text->str, separator, "(?![\\d.,])"))
    return NULL;
  if (starts_with_groups (text->str, separator, "(?!\\d)"))
    g_string_replace (text, separator, "", 0);
  g_string_replace (text, nl_langinfo (RADIXCHAR), ".", 0);
  return g_string_free (g_steal_pointer (&text), FALSE);
}
