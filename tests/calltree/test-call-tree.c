#include "calltree/fp-profile.h"
#include "calltree/fp-reshape.h"
#include "support/fp-test-recording.h"

#define EXAMPLE "+main@0 +a@10 +c@15 -@20 -@30 +b@30 -@40 +a@50 -@60 +a@60 +c@65 -@80 -@90 -@100"

static void
assert_folded (const FpCallTree *tree, const char *type, const char *expected)
{
  g_autofree char *folded = fp_test_fold (tree, type);

  g_assert_cmpstr (g_strdelimit (g_strchomp (folded), "\n", ','), ==, expected);
}

static const FpStatistic *
get_statistic (const FpCallTree *tree, const char *stack, FpCallTime time)
{
  return fp_call_tree_get_statistic (tree, fp_test_find_node (tree, stack), time);
}

static void
test_whole (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (EXAMPLE);
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);
  const FpStatistic *a = get_statistic (tree, "main;a", FP_CALL_DURATION);

  assert_folded (tree, "time", "main 30,main;a 40,main;a;c 20,main;b 10");
  assert_folded (tree, "calls", "main 1,main;a 3,main;a;c 2,main;b 1");
  g_assert_cmpfloat (fp_statistic_get_mean (a), ==, 20);
  g_assert_cmpfloat (fp_statistic_get_deviation (a), ==, 10);
  g_assert_cmpint (a->min_call.range.from, ==, 50);
  g_assert_cmpint (a->max_call.range.from, ==, 60);
  g_assert_cmpint (a->max_call.range.to, ==, 90);
  g_assert_cmpfloat_with_epsilon (
      fp_statistic_get_deviation (get_statistic (tree, "main;a", FP_CALL_SELF)), 2.886751, 1e-6);
  g_assert_cmpfloat_with_epsilon (
      fp_statistic_get_deviation (get_statistic (tree, "main;a;c", FP_CALL_DURATION)), 7.071068,
      1e-6);
  g_assert_null (get_statistic (tree, "main;a", FP_CALL_CPU));
}

static void
test_range (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (EXAMPLE);
  g_autoptr (FpCallTree) tree = fp_aggregate (recording, &(FpTreeQuery){ { 18, 55 } }, NULL, NULL);
  g_autoptr (FpCallTree) edges = fp_aggregate (recording, &(FpTreeQuery){ { 30, 50 } }, NULL, NULL);
  g_autoptr (FpCallTree) outside
      = fp_aggregate (recording, &(FpTreeQuery){ { 200, 300 } }, NULL, NULL);

  assert_folded (tree, "time", "main 10,main;a 15,main;a;c 2,main;b 10");
  assert_folded (tree, "calls", "main 1,main;a 2,main;a;c 1,main;b 1");
  g_assert_cmpint (get_statistic (tree, "main;a", FP_CALL_DURATION)->max, ==, 12);
  assert_folded (edges, "calls", "main 1,main;b 1");
  g_assert_cmpuint (fp_call_tree_get_n_nodes (outside), ==, 1);
}

static void
test_merge (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("T1:x +f@0 -@10 +f@10 -@30 T2:y +f@0 -@30 +f@30 -@90");
  g_autoptr (FpCallTree) all = fp_test_tree (recording, FP_GROUP_NONE);
  g_autoptr (FpCallTree) threads = fp_test_tree (recording, FP_GROUP_THREAD);
  g_autoptr (FpCallTree) processes = fp_test_tree (recording, FP_GROUP_PROCESS);
  g_autoptr (FpCallTree) second = fp_aggregate (
      recording, &(FpTreeQuery){ FP_RANGE_ALL, .threads = (FpThreadId[]){ 1 }, .n_threads = 1 },
      NULL, NULL);

  g_assert_cmpfloat_with_epsilon (
      fp_statistic_get_deviation (get_statistic (all, "f", FP_CALL_DURATION)), 21.602469, 1e-6);
  g_assert_cmpuint (get_statistic (all, "f", FP_CALL_DURATION)->max_call.thread, ==, 1);
  assert_folded (threads, "time", "x (1);f 30,y (2);f 90");
  assert_folded (processes, "time", "x (1);f 120");
  assert_folded (second, "time", "f 90");
}

static void
test_steady_deviation (void)
{
  FpStatistic statistic = { 0 };

  for (gint64 i = -1; i <= 1; i++)
    fp_statistic_add (&statistic, 3600000000000 + i, &(FpCall){ 0 });
  g_assert_cmpfloat (fp_statistic_get_deviation (&statistic), ==, 1);
}

static void
test_spans (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("T1:x +f@10 +g@20 -@40 -@50 T2:y +h@0 -@50");
  const FpSpan spans[] = { { { 0, 25 }, 0, FP_STATE_USER },
                           { { 25, 30 }, 1, FP_STATE_WAIT_TIMER },
                           { { 30, 45 }, 0, FP_STATE_PREEMPTED } };
  g_autoptr (FpCallTree) tree = fp_aggregate (
      recording, &(FpTreeQuery){ FP_RANGE_ALL, FP_GROUP_THREAD, .spans = spans, .n_spans = 3 },
      NULL, NULL);

  assert_folded (tree, "time",
                 "x (1) 10,x (1);f 10,x (1);f;[preempted] 5,x (1);f;g 5,x (1);f;g;[preempted] 10,y "
                 "(2);h;[timer] 5");
  g_assert_cmpint (get_statistic (tree, "y (2);h", FP_CALL_DURATION)->max, ==, 50);
}

static void
assert_reshaped (const char *folded, FpReshape reshape, const char *focus, const char *expected)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded (folded);
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);

  if (focus != NULL)
    {
      reshape.has_focus = TRUE;
      reshape.focus = fp_call_tree_get_nodes (tree)[fp_test_find_node (tree, focus)].id;
    }

  g_autoptr (FpCallTree) reshaped = fp_call_tree_reshape (tree, &reshape, NULL, NULL);
  assert_folded (reshaped, "samples", expected);
}

static void
test_reshape (void)
{
  const char *stacks = "m 1\nm;a!lib;c 2\nm;b;c 4\nm;b;c;d 8\nm;a!lib 16";

  assert_reshaped (stacks, (FpReshape){ .invert = TRUE }, NULL,
                   "a;m 16,c;a;m 2,c;b;m 4,d;c;b;m 8,m 1");
  assert_reshaped (stacks, (FpReshape){ .hidden_binaries = (const char *[]){ "lib", NULL } }, NULL,
                   "m 17,m;b;c 4,m;b;c;d 8,m;c 2");
  assert_reshaped (stacks, (FpReshape){ 0 }, "m;b;c", "c 6,c;d 8");
  assert_reshaped (stacks, (FpReshape){ .invert = TRUE }, "m;b;c", "c;a;m 2,c;b;m 12");
  assert_reshaped ("a;a;a 1\na;b;a;b 2\na;b;a;c 4", (FpReshape){ .collapse_recursion = TRUE }, NULL,
                   "a 1,a;b 2,a;c 4");
}

static void
test_inverted_calls (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("+m@0 +a@0 +c@0 -@5 -@5 +c@10 -@30 -@30");
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_THREAD);
  g_autoptr (FpCallTree) inverted
      = fp_call_tree_reshape (tree, &(FpReshape){ .invert = TRUE }, NULL, NULL);

  g_assert_cmpint (fp_call_tree_get_calls (inverted, fp_test_find_node (inverted, "main (1);c")),
                   ==, 2);
  g_assert_cmpint (get_statistic (inverted, "main (1);c", FP_CALL_DURATION)->max, ==, 20);
  g_assert_cmpint (get_statistic (inverted, "main (1);c;a", FP_CALL_DURATION)->max, ==, 5);
}

static void
test_profile (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_folded ("m;f 1\nm;f;g;f 2\nm;g;f 4\nm;f;g 8");
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);
  g_autoptr (FpProfile) profile = fp_profile_new (tree, NULL, NULL);
  gint64 self[3] = { 0 };
  gint64 total[3] = { 0 };

  g_assert_cmpuint (fp_profile_get_n_rows (profile), ==, 3);
  for (guint32 row = 0; row < 3; row++)
    {
      const char name
          = fp_functions_get (recording->functions, fp_profile_get_function (profile, row))
                ->name[0];
      const int i = name == 'm' ? 0 : name == 'f' ? 1 : 2;

      self[i] = fp_profile_get_self (profile, row)[0];
      total[i] = fp_profile_get_total (profile, row)[0];
      g_assert_cmpint (fp_profile_get_calls (profile, row), ==, -1);
    }
  g_assert_cmpmem (self, sizeof self, ((gint64[]){ 0, 7, 8 }), sizeof self);
  g_assert_cmpmem (total, sizeof total, ((gint64[]){ 15, 15, 14 }), sizeof total);
}

static void
test_folded_order (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_folded ("a;z 1\na2 2\na 3\na.b 4\na!lib 10");
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);

  assert_folded (tree, "samples", "a 13,a.b 4,a2 2,a;z 1");
}

static void
test_overflow (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_folded ("a 9223372036854775807\nb 1");
  g_autoptr (GError) error = NULL;

  g_assert_null (fp_aggregate (recording, &(FpTreeQuery){ FP_RANGE_ALL }, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_LIMIT);
}

static void
test_deep (void)
{
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < 100000; i++)
    g_string_append_printf (script, "+f@%d ", i);

  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (script->str);
  g_autoptr (FpCallTree) tree = fp_test_tree (recording, FP_GROUP_NONE);
  g_autoptr (FpCallTree) collapsed = fp_call_tree_reshape (
      tree, &(FpReshape){ .collapse_recursion = TRUE, .invert = TRUE }, NULL, NULL);

  g_assert_cmpuint (fp_call_tree_get_n_nodes (tree), ==, 100001);
  assert_folded (collapsed, "calls", "f 100000");
  assert_folded (collapsed, "time", "f 99999");
  g_assert_null (fp_call_tree_reshape (tree, &(FpReshape){ .invert = TRUE }, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_LIMIT);
}

static void
test_cancel (void)
{
  g_autoptr (FpRecording) recording = fp_test_recording_from_calls (EXAMPLE);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (fp_aggregate (recording, &(FpTreeQuery){ FP_RANGE_ALL }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/call-tree/whole", test_whole);
  g_test_add_func ("/call-tree/range", test_range);
  g_test_add_func ("/call-tree/merge", test_merge);
  g_test_add_func ("/call-tree/steady-deviation", test_steady_deviation);
  g_test_add_func ("/call-tree/spans", test_spans);
  g_test_add_func ("/call-tree/reshape", test_reshape);
  g_test_add_func ("/call-tree/inverted-calls", test_inverted_calls);
  g_test_add_func ("/call-tree/profile", test_profile);
  g_test_add_func ("/call-tree/folded-order", test_folded_order);
  g_test_add_func ("/call-tree/overflow", test_overflow);
  g_test_add_func ("/call-tree/deep", test_deep);
  g_test_add_func ("/call-tree/cancel", test_cancel);
  return g_test_run ();
}
