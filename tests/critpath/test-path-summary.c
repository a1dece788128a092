/* The summaries of small schedules, whose shares follow from how they are built. */
#include "critpath/fp-path-changes.h"
#include "critpath/fp-path-notes.h"
#include "critpath/fp-path-words.h"
#include "fp-test-schedule.h"
#include "model/fp-builder-edit.h"

#define TIMER_SCRIPT "A R0 W10<X P50 R55|X R0 T20< P35 R40"
#define A_WAITS "A R0 W10<X R50|"

static FpPathSummary *
summarize (FpBuilder *builder)
{
  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, 70);
  g_autoptr (FpCriticalPath) path = fp_test_path (recording, 0, FP_RANGE_ALL);

  return fp_path_summary_new (path, NULL, NULL);
}

static void
assert_set (const FpPathSet *set, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < set->rows.len; i += 1 + set->rows.data[i].n_children)
    for (guint32 j = 0; j <= set->rows.data[i].n_children; j++)
      g_string_append_printf (text, "%s%s %d",
                              j > 0   ? ", "
                              : i > 0 ? "; "
                                      : "",
                              set->rows.data[i + j].name, (int)set->rows.data[i + j].time);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_sets (void)
{
  g_autoptr (FpPathSummary) timer = summarize (fp_test_begin_schedule (TIMER_SCRIPT));

  assert_set (&timer->sets[FP_SET_BY_THREAD],
              "X (2) 40, timer 15, preempted 5; A (1) 30, preempted 5");
  assert_set (&timer->sets[FP_SET_BY_PROCESS], "X 40, timer 15, preempted 5; A 30, preempted 5");
  assert_set (
      &timer->sets[FP_SET_BY_STATUS],
      "running 25; other-running 20, X (2) 20; timer 15, X (2) 15; preempted 10, X (2) 5, A (1) 5");
}

static void
test_namesakes (void)
{
  FpBuilder *builder = fp_test_begin_schedule (A_WAITS "X R0 W20<Y R40|Y R0");

  fp_builder_name_thread (builder, 2, fp_builder_intern (builder, "X", -1));

  g_autoptr (FpPathSummary) summary = summarize (builder);
  assert_set (&summary->sets[FP_SET_BY_PROCESS], "X 40; A 30");
}

static void
add_call (FpBuilder *builder, guint32 thread, const char *name, FpRange range)
{
  const FpFrameId frame = fp_builder_get_named_frame (
      builder, fp_builder_intern (builder, name, -1), FP_NO_NAME, FP_NO_NAME);

  fp_builder_add_step (builder, thread, 0, range.from,
                       fp_builder_push_frame (builder, FP_EMPTY_STACK, frame), FP_STEP_ENTRY);
  fp_builder_add_step (builder, thread, 0, range.to, FP_EMPTY_STACK, FP_STEP_EXIT);
}

static void
test_contributors (void)
{
  static const char *const expected[]
      = { "43% in nap, X (2), waiting on a timer", "21% in A (1), running",
          "20% in A (1), waiting on the interrupt gpu", "10% in nap, X (2), running",
          "6% in X (2), running" };
  FpBuilder *builder = fp_test_begin_schedule ("A R0 W9<X R50 Q56< R70|X R0 T10< R18 T20< R42");

  add_call (builder, 1, "nap", (FpRange){ 5, 46 });

  g_autoptr (FpPathSummary) summary = summarize (builder);
  g_assert_cmpuint (summary->contributors.len, ==, G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_autofree char *text
          = fp_contributor_describe (&summary->contributors.data[i], summary->path);
      g_assert_cmpstr (text, ==, expected[i]);
    }

  const FpContributor *nap = &summary->contributors.data[0];
  const FpTreeQuery query = fp_critical_path_get_query (summary->path, FP_GROUP_THREAD);
  g_autoptr (FpCallTree) tree = fp_aggregate (summary->path->recording, &query, NULL, NULL);
  g_assert_cmpint (nap->portion.longest.from, ==, 20);
  g_assert_cmpint (nap->portion.longest.to, ==, 42);
  g_assert_cmpuint (fp_contributor_find_node (nap, tree, FALSE), ==,
                    fp_test_find_node (tree, "X (2);nap"));
}

static void
test_kernel_frames (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("A T0< R70");
  const FpFrameId caller = fp_builder_get_named_frame (
      builder, fp_builder_intern (builder, "nap", -1), FP_NO_NAME, FP_NO_NAME);
  const FpFrameId scheduler
      = fp_builder_get_address_frame (builder, FP_NONE, G_MAXUINT64 - 99, TRUE, 0);

  fp_builder_add_step (
      builder, 0, 0, 0,
      fp_builder_push_frame (builder, fp_builder_push_frame (builder, FP_EMPTY_STACK, caller),
                             scheduler),
      FP_STEP_INFERRED);
  fp_builder_add_step (builder, 0, 0, 70, FP_EMPTY_STACK, FP_STEP_INFERRED);

  g_autoptr (FpPathSummary) summary = summarize (builder);
  g_autofree char *text = fp_contributor_describe (&summary->contributors.data[0], summary->path);
  g_assert_cmpstr (text, ==, "100% in nap, A (1), waiting on a timer");
}

static void
test_notes (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("A R0 P10 R50 B60|H P0 R12 B42");
  FpCpu cpu = { 0 };

  for (int i = 0; i < 4; i++)
    {
      FP_COLUMN_APPEND (cpu.times, (FpTime[]){ 0, 12, 42, 50 }[i]);
      FP_COLUMN_APPEND (cpu.threads, (guint32[]){ FP_NONE, 1, FP_NONE, 0 }[i]);
    }
  FP_COLUMN_APPEND (fp_builder_edit_capture (builder)->cpus, cpu);

  g_autoptr (FpPathSummary) summary = summarize (builder);
  g_autoptr (GArray) notes = fp_path_summary_list_notes (summary);
  g_assert_cmpuint (notes->len, ==, 2);
  g_assert_cmpstr (g_array_index (notes, FpPathNote, 0).text, ==, "A (1) waited 40 ns for a CPU.");
  g_assert_cmpstr (g_array_index (notes, FpPathNote, 0).detail, ==,
                   "Who had it: H (2) 75%, nobody (waking from idle) 25%.");
  g_assert_true (
      g_str_has_prefix (g_array_index (notes, FpPathNote, 1).text, "10 ns is unexplained"));
  g_assert_true (
      g_str_has_suffix (g_array_index (notes, FpPathNote, 1).detail, "Record until it wakes."));
}

/* Frames are parted by ";", and "NAME/BINARY" gives one a binary. */
static void
set_stack (FpBuilder *builder, guint32 thread, FpTime time, const char *frames)
{
  g_auto (GStrv) names = g_strsplit (frames, ";", -1);
  FpStackId stack = FP_EMPTY_STACK;

  for (char **name = names; *name != NULL; name++)
    {
      const char *binary = strchr (*name, '/');
      const FpNameId function = fp_builder_intern (builder, *name, (gssize)strcspn (*name, "/"));

      stack = fp_builder_push_frame (
          builder, stack,
          fp_builder_get_named_frame (
              builder, function,
              binary != NULL ? fp_builder_intern (builder, binary, -1) : FP_NO_NAME, FP_NO_NAME));
    }
  fp_builder_add_step (builder, thread, 0, time, stack, FP_STEP_INFERRED);
}

static void
assert_contributors (FpBuilder *builder, const char *expected)
{
  g_autoptr (FpPathSummary) summary = summarize (builder);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < summary->contributors.len; i++)
    {
      g_autofree char *row
          = fp_contributor_describe (&summary->contributors.data[i], summary->path);
      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", row);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "main;run;0x12/db;pg_sleep;WaitLatch;epoll_wait/libc.so.6",
      "pg_sleep › WaitLatch › epoll_wait" },
    { "main;save;fflush/libc.so.6;write/libc.so.6", "main › save › write" },
    { "main;deflate/libz.so.1;0x12/libz.so.1", "main › [libz.so.1]" },
    { "0x99;deflate/libz.so.1;0x12/libz.so.1", "deflate › [libz.so.1]" },
    { "main.serve;runtime.gopark;runtime.futex", "main.serve › runtime.futex" },
    { "main;walk;walk;walk;walk", "main › walk" },
    { "main;read@@GLIBC_2.2.5/libc.so.6", "main › read" },
    { "0x99", "[unknown code]" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      FpBuilder *builder = fp_test_begin_schedule ("A R0");
      g_autofree char *expected = g_strdup_printf ("100%% in %s, A (1), running", cases[i][1]);

      set_stack (builder, 0, 0, cases[i][0]);
      set_stack (builder, 0, 70, "");
      assert_contributors (builder, expected);
    }
}

static void
test_small_calls_join_under_their_caller (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("A R0");

  for (int i = 0; i < 49; i++)
    {
      g_autofree char *stack = g_strdup_printf ("main;parse;rule%d", i);
      set_stack (builder, 0, i, stack);
    }
  set_stack (builder, 0, 49, "main;print");
  set_stack (builder, 0, 70, "");
  assert_contributors (
      builder, "70% in main › parse › …, A (1), running; 30% in main › print, A (1), running");
}

static void
test_lead (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("A R0 T63< R70");

  set_stack (builder, 0, 0, "main;collect;mark");
  set_stack (builder, 0, 21, "main;collect;sweep");
  set_stack (builder, 0, 42, "main;collect;compact");
  set_stack (builder, 0, 63, "");

  g_autoptr (FpPathSummary) summary = summarize (builder);
  g_autofree char *text = fp_contributor_describe_lead (&summary->lead, summary->path);
  g_assert_cmpstr (text, ==, "In all, 90% in main › collect › …, A (1), running:");
}

/* Each of 70 threads runs for one tick, and wakes the next. */
static void
test_small_threads_join (void)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);

  for (guint32 i = 0; i < 70; i++)
    {
      g_autofree char *name = i < 49 ? g_strdup ("cc") : g_strdup_printf ("tool%u", i);

      fp_test_add_thread (builder, name, FP_NONE, 0);
      if (i < 69)
        {
          fp_test_add_state (builder, i, 0, FP_STATE_BLOCKED, FP_NONE);
          fp_test_end_wait (builder, i, FP_STATE_WAIT_THREAD, (FpWakeup){ 69 - i, i + 1, FP_NONE });
        }
      fp_test_add_state (builder, i, 69 - i, FP_STATE_USER, FP_NONE);
    }
  assert_contributors (builder,
                       "70% in several threads of cc, running; 30% in several threads, running");
}

static void
test_clients_and_guesses (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("A R0 N14<X? R70|X N0<B R7|B R0 N8<X R70");
  g_autoptr (FpPathSummary) summary = summarize (builder);
  g_autoptr (GArray) notes = fp_path_summary_list_notes (summary);
  g_autofree char *text = fp_contributor_describe (&summary->contributors.data[0], summary->path);

  g_assert_cmpstr (text, ==, "80% in X (2), running, on behalf of B (3) (a guess)");
  g_assert_cmpuint (notes->len, ==, 1);
  g_assert_cmpstr (g_array_index (notes, FpPathNote, 0).text, ==,
                   "56 ns is a guess, with the longest stretch in X (2).");
  g_assert_nonnull (strstr (g_array_index (notes, FpPathNote, 0).detail, "softirq_raise"));
}

static void
test_origins (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("M R0|S<M R1|X<S R2|Y<M R3");

  fp_builder_get_capture (builder)->processes.data[2].executable
      = fp_builder_intern (builder, "/bin/x", -1);

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, 70);
  g_autofree char *deep = fp_thread_describe_origin (recording, 2);
  g_autofree char *shallow = fp_thread_describe_origin (recording, 3);
  g_assert_cmpstr (deep, ==, "/bin/x, started by S (2) under M (1) at 2 ns");
  g_assert_cmpstr (shallow, ==, "started by M (1) at 3 ns");
  g_assert_null (fp_thread_describe_origin (recording, 0));
}

static void
test_changes (void)
{
  g_autoptr (FpPathSummary) before = summarize (fp_test_begin_schedule ("A R0 W10<X R30|X R0"));
  g_autoptr (FpPathSummary) after
      = summarize (fp_test_begin_schedule ("A R0 W10<X R55|Y R0|X R0 T25< R55"));
  g_auto (FpPathChanges) changes = fp_path_changes_find (before->path, after->path, FALSE);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < changes.contributors->len; i++)
    {
      const FpPathChange *row = &g_array_index (changes.contributors, FpPathChange, i);
      g_string_append_printf (text, "%s: %d to %d; ", row->name, (int)row->before, (int)row->after);
    }
  g_assert_cmpstr (text->str, ==,
                   "X, timer: 0 to 30; A, running: 50 to 25; X, running: 20 to 15; ");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/path/sets", test_sets);
  g_test_add_func ("/path/namesakes", test_namesakes);
  g_test_add_func ("/path/contributors", test_contributors);
  g_test_add_func ("/path/kernel-frames", test_kernel_frames);
  g_test_add_func ("/path/notes", test_notes);
  g_test_add_func ("/path/names", test_names);
  g_test_add_func ("/path/small-calls-join-under-their-caller",
                   test_small_calls_join_under_their_caller);
  g_test_add_func ("/path/small-threads-join", test_small_threads_join);
  g_test_add_func ("/path/clients-and-guesses", test_clients_and_guesses);
  g_test_add_func ("/path/origins", test_origins);
  g_test_add_func ("/path/changes", test_changes);
  g_test_add_func ("/path/lead", test_lead);
  return g_test_run ();
}
