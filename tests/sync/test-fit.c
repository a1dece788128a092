/* The analyses and the reduction. Expected numbers are LTTV's results, or follow by arithmetic. */
#include "fp-test-network.h"

#define SECOND G_GINT64_CONSTANT (1000000000)
#define EXAMPLE "1 0 99 0  0 1 10 111  1 0 119 20  0 1 30 131  "
#define THIRD_HOST "2 1 499 200  1 2 210 511  2 1 519 220  1 2 230 531  "

/* Groups of "SENDER RECEIVER SENT RECEIVED". */
static FpSync *
sync_in_units (
    guint n_hosts, const char *text, FpTime origin, gint64 unit, const FpSyncOptions *options)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (n_hosts);
  char *at = (char *)text;

  while (at[strspn (at, " ")] != '\0')
    {
      gint64 fields[4];

      for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
        fields[i] = g_ascii_strtoll (at, &at, 10);
      fp_test_message (network, fields[0], fields[1], origin + fields[2] * unit,
                       origin + fields[3] * unit);
    }
  return fp_test_network_sync (network, options);
}

static FpSync *
sync_text (guint n_hosts, const char *text, const FpSyncOptions *options)
{
  return sync_in_units (n_hosts, text, 0, SECOND, options);
}

static void
assert_line (const FpClock *line, FpTime origin, double slope, double seconds)
{
  g_assert_cmpfloat_with_epsilon (1 + line->skew, slope, 1e-9);
  g_assert_cmpfloat_with_epsilon (fp_clock_measure (line, origin, origin) / SECOND, seconds, 1e-6);
}

static void
assert_no_inversions (const FpSync *sync)
{
  for (gsize i = 0; i < sync->pairs.len; i++)
    g_assert_cmpuint (fp_host_pair_count_inversions (&sync->pairs.data[i], FP_AFTER), ==, 0);
}

static void
test_hull (gconstpointer data)
{
  const FpTime origin = *(const FpTime *)data;
  g_autoptr (FpSync) sync = sync_in_units (2, EXAMPLE, origin, SECOND, NULL);
  const FpHostPair *pair = &sync->pairs.data[0];
  const FpRange inside = fp_fit_get_bounds (&pair->fit, 0, origin + 15 * SECOND);
  const FpRange beyond = fp_fit_get_bounds (&pair->fit, 0, origin + 100 * SECOND);

  g_assert_cmpint (pair->fit.quality, ==, FP_QUALITY_ACCURATE);
  assert_line (&pair->fit.limits[0], origin, 0.8, 103);
  assert_line (&pair->fit.limits[1], origin, 16.0 / 15, 99);
  assert_line (&pair->fit.middle, origin, 0.924510557, 101.132341648);
  g_assert_cmpint (ABS (inside.from - origin - 114 * SECOND), <=, 1);
  g_assert_cmpint (ABS (inside.to - origin - 116 * SECOND), <=, 1);
  g_assert_cmpint (ABS (beyond.from - origin - 183 * SECOND), <=, 1);
  g_assert_cmpint (ABS (beyond.to - origin - 205666666667), <=, 1);
  g_assert_cmpint (
      ABS (fp_fit_get_bounds (&pair->fit, 1, origin + 116 * SECOND).from - origin - 15 * SECOND),
      <=, 1);
  g_assert_cmpuint (pair->directions[1].transits[FP_BEFORE].n_inversions, ==, 2);
  g_assert_cmpuint (pair->directions[0].transits[FP_BEFORE].n_inversions, ==, 0);
  assert_no_inversions (sync);
  g_assert_nonnull (strstr (sync->warnings->pdata[0], "more than a real clock"));
}

/* Doubles at these times are 256 ns apart. */
static void
test_nanoseconds (void)
{
  g_autoptr (FpSync) roomy = sync_in_units (2, EXAMPLE, FP_TEST_EPOCH, 1, NULL);
  g_autoptr (FpSync) one_line = sync_in_units (
      2, "1 0 7 0  0 1 1000000000 1000000010  1 0 2000000013 2000000000  0 1 3000000000 3000000016",
      FP_TEST_EPOCH, 1, NULL);
  g_autoptr (FpSync) crossed = sync_in_units (
      2, "1 0 7 0  0 1 1000000000 1000000009  1 0 2000000013 2000000000  0 1 3000000000 3000000016",
      FP_TEST_EPOCH, 1, NULL);

  g_assert_cmpfloat_with_epsilon (roomy->pairs.data[0].fit.limits[0].skew, -0.2, 1e-12);
  assert_no_inversions (roomy);
  g_assert_cmpint (one_line->pairs.data[0].fit.quality, ==, FP_QUALITY_ACCURATE);
  assert_no_inversions (one_line);
  g_assert_cmpint (crossed->pairs.data[0].fit.quality, ==, FP_QUALITY_APPROXIMATE);
}

static void
test_qualities (void)
{
  static const struct
  {
    const char *text;
    FpQuality quality;
    const char *reason;
  } cases[] = {
    { "", FP_QUALITY_ABSENT, "no packet headers" },
    { "0 1 1 5  0 1 2 6", FP_QUALITY_ABSENT, "one way" },
    { "1 0 0 0  1 0 15 10  0 1 20 21", FP_QUALITY_INCOMPLETE, "change direction" },
    { "1 0 100 0  0 1 10 100  1 0 122 20  0 1 30 131", FP_QUALITY_APPROXIMATE },
    { "0 1 10 100  1 0 105 10  0 1 20 200", FP_QUALITY_FAIL, "No clock agrees" },
    { "1 0 99 0  0 1 10 91  1 0 79 20  0 1 30 71", FP_QUALITY_FAIL, "backwards" },
    /* The bisector runs backwards, and other lines do not. */
    { "0 1 0 100  1 0 10 10  0 1 20 11", FP_QUALITY_ACCURATE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FpSync) sync = sync_text (2, cases[i].text, NULL);
      const FpSyncHost *host = &sync->hosts.data[1];

      g_assert_cmpint (sync->pairs.data[0].fit.quality, ==, cases[i].quality);
      g_assert_cmpint (host->status, ==,
                       cases[i].reason != NULL ? FP_CLOCK_UNREACHED : FP_CLOCK_FITTED);
      g_assert_cmpfloat (host->clock.skew, >, -1);
      if (cases[i].quality == FP_QUALITY_ACCURATE)
        assert_no_inversions (sync);
      if (cases[i].reason == NULL)
        continue;
      g_assert_nonnull (strstr (host->reason, cases[i].reason));
      g_assert_cmpint (fp_clock_to_reference (&host->clock, 5 * SECOND), ==, 5 * SECOND);
    }
}

static void
test_limit_at_hull_end (void)
{
  g_autoptr (FpSync) sync = sync_text (2, "1 0 0 0  1 0 15 10  0 1 20 21", NULL);

  g_assert_false (sync->pairs.data[0].fit.has_limit[0]);
  assert_line (&sync->pairs.data[0].fit.limits[1], 0, 0.6, 9);
}

static void
test_three_hosts (void)
{
  g_autoptr (FpSync) sync = sync_text (3, EXAMPLE THIRD_HOST, NULL);

  g_assert_cmpuint (sync->reference, ==, 1);
  assert_line (&sync->hosts.data[0].clock, 0, 0.924510557, 101.132342);
  assert_line (&sync->hosts.data[2].clock, 0, 1.081653414, -342.051508);
}

static void
test_chain (void)
{
  g_autoptr (FpSync) sync
      = sync_text (4, EXAMPLE THIRD_HOST "3 2 699 600  2 3 610 711  3 2 719 620  2 3 630 731",
                   &(FpSyncOptions){ .reference = "0" });

  g_assert_cmpuint (sync->hosts.data[3].parent, ==, 2);
  g_assert_cmpfloat_with_epsilon (1 + sync->hosts.data[3].clock.skew, pow (1.081653414, 3), 1e-8);
  assert_no_inversions (sync);
}

static void
test_separate_groups (void)
{
  g_autoptr (FpSync) sync = sync_text (5,
                                       "4 0 99 0  0 4 10 111  4 0 119 20  0 4 30 131  " THIRD_HOST
                                       "3 2 699 600  2 3 610 711  3 2 719 620  2 3 630 731",
                                       NULL);

  g_assert_cmpuint (sync->reference, ==, 2);
  g_assert_cmpint (sync->hosts.data[0].status, ==, FP_CLOCK_UNREACHED);
  g_assert_cmpint (sync->hosts.data[0].clock.offset, ==, 0);
  g_assert_cmpuint (sync->hosts.data[4].parent, ==, 0);
  assert_no_inversions (sync);
}

/* Hosts 1 and 2 are known to within seconds of host 0, whose middle lines would invert their own
 * message. */
static void
test_triangle (void)
{
  g_autoptr (FpSync) sync = sync_text (3,
                                       "0 1 0 9  1 0 10 11  0 1 100 109  1 0 110 111  0 2 0 1  2 0 "
                                       "10 19  0 2 100 101  2 0 110 119  2 1 50 51",
                                       &(FpSyncOptions){ .reference = "0" });

  g_assert_cmpuint (sync->pairs.len, ==, 3);
  assert_no_inversions (sync);
}

static void
test_manual (void)
{
  const FpClockOffset offset = { "1", -7 * SECOND };
  g_autoptr (FpSync) sync
      = sync_text (3, EXAMPLE THIRD_HOST,
                   &(FpSyncOptions){ .reference = "0", .offsets = &offset, .n_offsets = 1 });
  g_autoptr (FpSync) off
      = sync_text (3, EXAMPLE THIRD_HOST, &(FpSyncOptions){ .keep_clocks = TRUE });

  assert_line (&sync->hosts.data[1].clock, 0, 1, -7);
  assert_line (&sync->hosts.data[2].clock, 0, 1.081653414, -349.051508);
  for (guint i = 0; i < 3; i++)
    assert_line (&off->hosts.data[i].clock, 0, 1, 0);
  g_assert_cmpuint (fp_host_pair_count_inversions (&off->pairs.data[0], FP_AFTER), ==, 2);
}

static void
test_regression (gconstpointer data)
{
  static const gint64 times[][4]
      = { { 0, 101, 102, 3 }, { 10, 112, 113, 13 }, { 20, 122, 123, 23 }, { 30, 134, 135, 33 } };
  const guint side = GPOINTER_TO_UINT (data);
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);

  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    {
      FpTestPacket reply = fp_test_segment (!side, side, 0, 0);

      reply.packet.acknowledgement = 10 * (i + 1);
      fp_test_send (network, side, FP_TEST_EPOCH + times[i][0] * SECOND,
                    fp_test_segment (side, !side, 10 * i, 10));
      fp_test_receive (network, !side, FP_TEST_EPOCH + times[i][1] * SECOND,
                       fp_test_segment (side, !side, 10 * i, 10));
      fp_test_send (network, !side, FP_TEST_EPOCH + times[i][2] * SECOND, reply);
      fp_test_receive (network, side, FP_TEST_EPOCH + times[i][3] * SECOND, reply);
    }

  g_autoptr (FpSync) sync = fp_test_network_sync (
      network, &(FpSyncOptions){ FP_SYNC_REGRESSION, .reference = side == 0 ? "1" : "0" });
  assert_line (&sync->hosts.data[side].clock, FP_TEST_EPOCH, 1.09, 99.765);
  g_assert_cmpint (sync->pairs.data[0].fit.quality, ==, FP_QUALITY_APPROXIMATE);
  g_assert_cmpfloat_with_epsilon (sync->pairs.data[0].fit.error / SECOND, 0.591608, 1e-6);
}

static void
test_regression_without_exchanges (void)
{
  g_autoptr (FpSync) sync = sync_text (2, EXAMPLE, &(FpSyncOptions){ FP_SYNC_REGRESSION });

  g_assert_cmpint (sync->pairs.data[0].fit.quality, ==, FP_QUALITY_ABSENT);
  assert_line (&sync->hosts.data[1].clock, 0, 1, 0);
}

int
main (int argc, char **argv)
{
  static const FpTime origins[] = { 0, FP_TEST_EPOCH };

  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/hull/example", &origins[0], test_hull);
  g_test_add_data_func ("/hull/epoch", &origins[1], test_hull);
  g_test_add_func ("/hull/nanoseconds", test_nanoseconds);
  g_test_add_func ("/hull/qualities", test_qualities);
  g_test_add_func ("/hull/limit-at-end", test_limit_at_hull_end);
  g_test_add_func ("/reduction/three-hosts", test_three_hosts);
  g_test_add_func ("/reduction/chain", test_chain);
  g_test_add_func ("/reduction/separate-groups", test_separate_groups);
  g_test_add_func ("/reduction/triangle", test_triangle);
  g_test_add_func ("/reduction/manual", test_manual);
  g_test_add_data_func ("/regression/from-first", GUINT_TO_POINTER (0), test_regression);
  g_test_add_data_func ("/regression/from-second", GUINT_TO_POINTER (1), test_regression);
  g_test_add_func ("/regression/no-exchanges", test_regression_without_exchanges);
  return g_test_run ();
}
