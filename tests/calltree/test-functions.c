#include "calltree/fp-durations.h"
#include "calltree/fp-function-table.h"
#include "calltree/fp-shared-tree.h"
#include "support/fp-test-recording.h"
#include "symbols/fp-short-name.h"

#define CALLS                                                                                      \
  "+main@0 +a!x.so@10 +c!x.so@15 -@20 -@30 +b@30 +c!x.so@32 -@33 -@40 +a!x.so@50 -@60 -@100"

static const FpTreeQuery everything = { .range = { FP_TIME_MIN, FP_TIME_MAX } };

static FpFunctionId
find_function (const FpProfile *profile, const char *stack)
{
  const FpCallTree *tree = fp_profile_get_tree (profile);

  return fp_call_tree_get_nodes (tree)[fp_test_find_node (tree, stack)].id;
}

/* `expected` has NAME=TOTAL for each row. */
static void
assert_table (FpTableSpec spec, const char *expected)
{
  g_autoptr (FpMetric) metric
      = fp_metric_new_for_type (fp_call_tree_get_recording (fp_profile_get_tree (spec.profile)), 0);
  g_autoptr (GString) text = g_string_new (NULL);

  spec.metric = metric;
  g_autoptr (FpFunctionTable) table = fp_function_table_new (&spec, NULL, NULL);
  for (gsize i = 0; i < table->rows.len; i++)
    g_string_append_printf (
        text, "%s=%g ", table->rows.data[i].name,
        fp_function_table_get_value (table, &table->rows.data[i], FP_COLUMN_TOTAL).number);
  g_assert_cmpstr (g_strchomp (text->str), ==, expected);
}

static void
test_table (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (CALLS);
  g_autoptr (FpProfile) profile = fp_profile_new_for_query (recording, &everything, NULL, NULL);
  g_autoptr (GRegex) filter = g_regex_new ("a", 0, 0, NULL);
  char *open[] = { (char *)"x.so", NULL };

  assert_table ((FpTableSpec){ profile, .sort_column = FP_COLUMN_TOTAL }, "main=100 a=30 b=10 c=6");
  assert_table ((FpTableSpec){ profile, .ascending = TRUE, .filters = { filter } },
                "a=30 main=100");
  /* The call of c by a counts once for their binary. */
  assert_table ((FpTableSpec){ profile, .sort_column = FP_COLUMN_TOTAL, .ascending = TRUE,
                               .grouping = FP_TABLE_BY_BINARY, .open_groups = open },
                "x.so=31 c=6 a=30 Unknown binary=100");
}

static void
test_neighbors (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (CALLS);
  g_autoptr (FpProfile) profile = fp_profile_new_for_query (recording, &everything, NULL, NULL);
  g_autoptr (FpProfile) callers = fp_profile_find_neighbors (
      profile, find_function (profile, "main;a;c"), FP_CALLERS, NULL, NULL);
  g_autoptr (FpProfile) callees = fp_profile_find_neighbors (
      profile, find_function (profile, "main"), FP_CALLEES, NULL, NULL);

  assert_table ((FpTableSpec){ callers, .ascending = TRUE }, "a=5 b=1");
  assert_table ((FpTableSpec){ callees, .ascending = TRUE }, "a=30 b=10");
}

static void
test_durations (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (CALLS);
  const FpTreeQuery query = { .range = { 12, 90 } };
  g_autoptr (FpProfile) profile = fp_profile_new_for_query (recording, &query, NULL, NULL);
  const FpFunctionId a = find_function (profile, "main;a");
  g_autoptr (GArray) calls = fp_list_calls (recording, &query, a, FP_RANGE_ALL, 1, NULL, NULL);
  FpDurationBins bins;

  g_assert_true (fp_duration_bins_fill (
      &bins, recording, &query, a,
      fp_profile_get_statistic (profile, fp_profile_find_row (profile, a), FP_CALL_DURATION), NULL,
      NULL));
  g_assert_cmpint (bins.edges[0], ==, 10);
  g_assert_cmpint (bins.edges[bins.n_bins], ==, 19);
  g_assert_cmpuint (bins.counts[0], ==, 1);
  g_assert_cmpuint (bins.counts[bins.n_bins - 1], ==, 1);
  g_assert_cmpuint (calls->len, ==, 1);
  g_assert_cmpint (g_array_index (calls, FpCall, 0).range.from, ==, 12);
}

static void
test_short_names (void)
{
  const char *const pairs[][2] = {
    { "std::map<int, a<b> >::at(c<d>&)", "std::map<…>::at(c<…>&)" },
    { "s<t>::operator<<(int)", "s<…>::operator<<(int)" },
    { "v<scan_operator>::at(join_operator<int>)", "v<…>::at(join_operator<…>)" },
    { "<module>", "<module>" },
    { "cut<short", "cut<short" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *name = fp_shorten_templates (pairs[i][0]);
      g_assert_cmpstr (name, ==, pairs[i][1]);
    }
}

static void
test_shared_tree (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("+main@0 +a@10 -@30 -@100 T8:worker +main@0 +a@20 -@70 -@80");
  g_autoptr (FpSharedTree) shared = fp_shared_tree_new (recording, &everything);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancelled);
  g_assert_null (fp_shared_tree_make_profile (shared, cancelled, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_autoptr (FpCallTree) first = fp_shared_tree_make (shared, FP_GROUP_THREAD, FALSE, NULL, NULL);
  g_autoptr (FpCallTree) second = fp_shared_tree_make (shared, FP_GROUP_THREAD, FALSE, NULL, NULL);
  g_autoptr (FpCallTree) draft = fp_shared_tree_make (shared, FP_GROUP_THREAD, TRUE, NULL, NULL);
  g_autoptr (FpProfile) profile = fp_shared_tree_make_profile (shared, NULL, NULL);
  g_autoptr (FpCallTree) merged = fp_shared_tree_make (shared, FP_GROUP_NONE, FALSE, NULL, NULL);
  const FpNodeId a = fp_test_find_node (merged, "main;a");

  g_assert_true (first == second);
  g_assert_true (first == draft);
  g_assert_true (merged == fp_profile_get_tree (profile));
  g_assert_cmpint (fp_call_tree_get_calls (first, fp_test_find_node (first, "worker (8);main;a")),
                   ==, 1);
  g_assert_cmpuint (fp_call_tree_get_n_nodes (merged), ==, 3);
  g_assert_cmpint (fp_call_tree_get_calls (merged, a), ==, 2);
  g_assert_cmpint (fp_call_tree_get_statistic (merged, a, FP_CALL_DURATION)->min, ==, 20);
  g_assert_cmpint (fp_call_tree_get_statistic (merged, a, FP_CALL_DURATION)->max, ==, 50);
  assert_table ((FpTableSpec){ profile, .sort_column = FP_COLUMN_TOTAL }, "main=180 a=70");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/functions/table", test_table);
  g_test_add_func ("/functions/neighbors", test_neighbors);
  g_test_add_func ("/functions/durations", test_durations);
  g_test_add_func ("/functions/short-names", test_short_names);
  g_test_add_func ("/functions/shared-tree", test_shared_tree);
  return g_test_run ();
}
