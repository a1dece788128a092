/* Names, numbers and clocks. */
#include "base/fp-index.h"
#include "base/fp-text.h"
#include "base/fp-time-parse.h"
#include "model/fp-clock.h"
#include "model/fp-names.h"

static void
test_names (void)
{
  g_autoptr (FpNames) names = fp_names_new ();
  const FpNameId hostile = fp_names_intern (names, "a\033[2J\n\xff<b>", -1);

  g_assert_cmpstr (fp_names_get (names, hostile), ==, "a␛[2J␊�<b>");
  g_assert_cmpuint (fp_names_intern (names, "a␛[2J␊�<b>", -1), ==, hostile);
  g_assert_cmpuint (fp_names_intern (names, "parse_record", 5), ==,
                    fp_names_intern (names, "parse", -1));
  g_assert_cmpuint (fp_names_intern (names, "", -1), ==, FP_NO_NAME);
}

static void
test_decimals (void)
{
  static const struct
  {
    const char *text;
    int scale;
    gint64 value;
  } cases[] = {
    { "1.001", 3, 1001 },
    { "6.25e-2", 4, 625 },
    { "-0.0005", 3, -1 },
    { "0.00049", 3, 0 },
    { "0e9999", 0, 0 },
    { "1798198461104708.534", 3, 1798198461104708534 },
    { "9223372036854775807", 0, G_MAXINT64 },
    { "1.00000000000000000000000000000000000000001", 0, 1 },
  };
  static const char *const refused[] = { "", "-", ".", "e3", "9223372036854775808", "1e19" };
  gint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const char *end = strchr (cases[i].text, '\0');

      g_assert_true (fp_parse_decimal (cases[i].text, end, cases[i].scale, &value) == end);
      g_assert_cmpint (value, ==, cases[i].value);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_null (fp_parse_decimal (refused[i], strchr (refused[i], '\0'), 0, &value));
}

static void
test_durations (void)
{
  static const struct
  {
    double nanoseconds;
    const char *text;
  } cases[] = {
    { 812, "812 ns" }, { 999.9, "1.00 µs" }, { 12340000, "12.3 ms" }, { 1.475e9 + 1, "1.48 s" }
  };
  gint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = fp_format_duration (cases[i].nanoseconds);
      g_assert_cmpstr (text, ==, cases[i].text);
    }
  g_assert_true (fp_parse_duration ("1.5s", &value));
  g_assert_cmpint (value, ==, 1500000000);
  g_assert_true (fp_parse_duration ("-20ms", &value));
  g_assert_cmpint (value, ==, -20000000);
  g_assert_false (fp_parse_duration ("1.5", &value));
  g_assert_false (fp_parse_duration ("ms", &value));
}

static void
test_clock (void)
{
  const FpTime origin = 1798198461104708534;
  const FpClock clock = { origin, -2000000000, 1e-4 };

  g_assert_cmpint (fp_clock_to_reference (&clock, origin + 1000000001), ==, origin - 999899999);
  for (FpTime time = origin; time < origin + 30000; time++)
    {
      const FpTime own = fp_clock_from_reference (&clock, time);

      g_assert_cmpint (fp_clock_to_reference (&clock, own), <=, time);
      g_assert_cmpint (fp_clock_to_reference (&clock, own + 1), >, time);
    }
}

static void
test_index_removal (void)
{
  g_auto (FpIndex) index = { 0 };

  for (guint32 key = 0; key < 999; key++)
    fp_index_insert (&index, (guint64)key * key, 0, key);
  for (guint32 key = 0; key < 2000; key += 3)
    fp_index_remove (&index, (guint64)key * key, 0);
  g_assert_cmpuint (index.len, ==, 666);
  for (guint32 key = 0; key < 999; key++)
    g_assert_cmpuint (fp_index_lookup (&index, (guint64)key * key, 0), ==,
                      key % 3 != 0 ? key : FP_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/values/names", test_names);
  g_test_add_func ("/values/decimals", test_decimals);
  g_test_add_func ("/values/durations", test_durations);
  g_test_add_func ("/values/clock", test_clock);
  g_test_add_func ("/values/index-removal", test_index_removal);
  return g_test_run ();
}
