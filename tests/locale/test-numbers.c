#include "base/fp-locale.h"
#include "base/fp-text.h"

#include <locale.h>

#define NARROW "\u202f"
#define NBSP "\u00a0"

static void
adopt (const char *locale)
{
  g_setenv ("LC_ALL", locale, TRUE);
  fp_locale_init ();
  g_assert_cmpstr (setlocale (LC_MESSAGES, NULL), ==, locale);
}

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_german (void)
{
  adopt ("de_DE.UTF-8");
  assert_text (fp_format_count (-1234567), "-1.234.567");
  assert_text (fp_format_duration (1.48e9), "1,48" NBSP "s");
  assert_text (fp_format_duration (3600e9), "3.600" NBSP "s");
  assert_text (fp_format_share (0.283), "28,3" NARROW "%");
  assert_text (fp_format_share (0.0001), "<0,1" NARROW "%");
}

static void
test_french (void)
{
  adopt ("fr_FR.UTF-8");
  assert_text (fp_format_count (1234567), "1" NARROW "234" NARROW "567");
  assert_text (fp_format_duration (20500), "20,5" NBSP "µs");
  assert_text (fp_format_share (1), "100" NARROW "%");
}

static void
test_latin_1 (void)
{
  adopt ("fr_FR.ISO-8859-1");

  g_autofree char *count = fp_format_count (1234567);
  g_assert_true (g_utf8_validate (count, -1, NULL));
}

static void
test_typed (void)
{
  static const struct
  {
    const char *locale;
    const char *typed;
    const char *expected;
  } cases[] = {
    { "C.UTF-8", "−1.500 s", "-1.500s" },
    { "C.UTF-8", "1,5 s", "1,5s" },
    { "de_DE.UTF-8", "1,5" NBSP "s", "1.5s" },
    { "de_DE.UTF-8", "1,500", "1.500" },
    { "de_DE.UTF-8", "1.5 s", "1.5s" },
    { "de_DE.UTF-8", "0.500 s", "0.500s" },
    { "de_DE.UTF-8", "1.5000 s", "1.5000s" },
    { "de_DE.UTF-8", "1.500 s", NULL },
    { "de_DE.UTF-8", "−1.500", NULL },
    { "de_DE.UTF-8", "+1.500,25 ms", "+1500.25ms" },
    { "de_DE.UTF-8", "1.500.000 ns", "1500000ns" },
    { "fr_FR.UTF-8", "1.500 s", "1.500s" },
    { "fr_FR.UTF-8", "1" NARROW "500,000" NARROW "25 ms", "1500.00025ms" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      adopt (cases[i].locale);
      assert_text (fp_locale_respell_number (cases[i].typed), cases[i].expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/numbers/german", test_german);
  g_test_add_func ("/numbers/french", test_french);
  g_test_add_func ("/numbers/latin-1", test_latin_1);
  g_test_add_func ("/numbers/typed", test_typed);
  return g_test_run ();
}
