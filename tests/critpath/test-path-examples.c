/* Small schedules whose paths follow from how they are built. */
#include "critpath/fp-path-words.h"
#include "fp-test-schedule.h"

static FpState
parse_state (char letter)
{
  static const char letters[FP_N_STATES + 1] = "?RSIPBWTDNUXQE";

  return (FpState)(strchr (letters, letter) - letters);
}

/* "W10<X": X ends the wait. "T10<": an interrupt does. "B10": nothing does. */
static void
add_state (
    FpBuilder *builder, guint32 thread, const char *word, const char *next, const char *names)
{
  const FpState state = parse_state (word[0]);
  const char *cause = strchr (word, '<');

  fp_test_add_state (builder, thread, g_ascii_strtoll (word + 1, NULL, 10), state,
                     state == FP_STATE_PREEMPTED ? 0 : FP_NONE);
  if (cause != NULL)
    fp_test_end_wait (
        builder, thread, state,
        (FpWakeup){ g_ascii_strtoll (next + 1, NULL, 10),
                    cause[1] != '\0' ? (guint32)(strchr (names, cause[1]) - names) : FP_NONE, 0,
                    fp_builder_intern (builder, state == FP_STATE_WAIT_IRQ ? "gpu" : "", -1) });
}

/* A line for each thread: its one-letter name, "<Y" if Y forked it, and a letter and a start time
 * for each state. */
static FpBuilder *
begin (const char *script)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  g_auto (GStrv) lines = g_strsplit (script, "|", -1);
  g_autoptr (GString) names = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++)
    g_string_append_c (names, **line);
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, " ", -1);
      const guint32 creator
          = words[0][1] == '<' ? (guint32)(strchr (names->str, words[0][2]) - names->str) : FP_NONE;
      const guint32 thread = fp_test_add_thread (builder, (char[]){ **line, '\0' }, creator,
                                                 g_ascii_strtoll (words[1] + 1, NULL, 10));

      for (char **word = words + 1; *word != NULL; word++)
        add_state (builder, thread, word[0], word[1], names->str);
    }
  return builder;
}

static char *
format_path (const FpCriticalPath *path)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < path->spans.len; i++)
    {
      const FpSpan *span = &path->spans.data[i];
      const FpGap gap = path->causes.data[i].gap;

      g_string_append_printf (text, "%s%s %s %d-%d", i > 0 ? ", " : "",
                              path->recording->threads.data[span->thread].name,
                              gap != FP_GAP_NONE ? fp_gap_get_key (gap)
                                                 : fp_state_get_nick (span->state),
                              (int)span->range.from, (int)span->range.to);
    }
  return g_string_free (text, FALSE);
}

static void
assert_path (FpRecording *recording, FpThreadId thread, FpRange range, const char *expected)
{
  g_autoptr (FpCriticalPath) path = fp_test_path (recording, thread, range);
  g_autofree char *text = format_path (path);

  g_assert_cmpstr (text, ==, expected);
}

typedef struct
{
  const char *name;
  const char *script;
  FpRange range;
  const char *path; /* of the first thread; the trace ends at 70 */
} Example;

#define TIMER_SCRIPT "A R0 W10<X P50 R55|X R0 T20< P35 R40"
#define A_WAITS "A R0 W10<X R50|"

static const Example examples[] = {
  { "timer",
    TIMER_SCRIPT,
    { 0, 70 },
    "A running 0-10, X running 10-20, X timer 20-35, X preempted 35-40, X running 40-50, A "
    "preempted 50-55, A running 55-70" },
  { "nested",
    A_WAITS "X R0 W20<Y R40|Y R0",
    { 10, 50 },
    "X running 10-20, Y running 20-40, X running 40-50" },
  { "nested-earlier",
    A_WAITS "X R0 W5<Y R40|Y R0",
    { 0, 50 },
    "A running 0-10, Y running 10-40, X running 40-50" },
  { "nested-unexplained",
    A_WAITS "X R0 B20 R40",
    { 10, 50 },
    "X running 10-20, X no-wakeup 20-40, X running 40-50" },
  { "waker-seen-late", A_WAITS "X R30", { 10, 50 }, "X no-state 10-30, X running 30-50" },
  { "fork",
    A_WAITS "Y R0|X<Y P30 R35",
    { 10, 50 },
    "Y running 10-30, X preempted 30-35, X running 35-50" },
  { "no-waker", "A R0 B10< R50", { 10, 50 }, "A no-waker 10-50" },
  { "network", "A R0 N12< R50", { 12, 50 }, "A network 12-50" },
  { "inside-a-wait",
    A_WAITS "X R0 W20<Y R40|Y R0",
    { 15, 25 },
    "X running 15-20, Y running 20-25" },
  { "ends-before-the-waker-is-born",
    A_WAITS "Y R0|X<Y P30 R35",
    { 5, 20 },
    "A running 5-10, Y running 10-20" },
  { "system-calls-are-running",
    "A R0 S5 R8 I20 R21",
    { 0, 30 },
    "A running 0-20, A interrupted 20-21, A running 21-30" },
  { "never-woken", "A R0 B10", { 0, 70 }, "A running 0-10, A never-woken 10-70" },
  { "outside",
    "A R0 E60",
    { -5, 80 },
    "A not-traced -5-0, A running 0-60, A not-alive 60-70, A not-traced 70-80" },
  { "equal-times",
    A_WAITS "X R0 W20<Y R50|Y R0 W30<Z R50|Z R0",
    { 10, 50 },
    "X running 10-20, Y running 20-30, Z running 30-50" },
  { "cycle",
    A_WAITS "X R0 W20<A R50",
    { 0, 50 },
    "A running 0-10, X running 10-20, X cycle 20-50" },
  { "self-wake", "A R0 W10<A R50", { 10, 60 }, "A cycle 10-50, A running 50-60" },
  { "empty-states",
    "A R0 W10<X P10 R10 W10<X R20|X R0",
    { 0, 30 },
    "A running 0-10, X running 10-20, A running 20-30" },
};

static void
test_example (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (FpRecording) recording = fp_test_finish_schedule (begin (example->script), 70);

  assert_path (recording, 0, example->range, example->path);
}

static void
test_life (void)
{
  g_autoptr (FpRecording) recording = fp_test_finish_schedule (begin ("A R0|X<A P30 R35"), 70);
  g_autoptr (GError) error = NULL;

  assert_path (recording, 1, FP_RANGE_ALL, "X preempted 30-35, X running 35-70");
  assert_path (recording, 1, (FpRange){ 20, 33 }, "A running 20-30, X preempted 30-33");
  g_assert_null (fp_critical_path_new (recording, 1, (FpRange){ FP_TIME_MIN, 20 }, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
}

static void
test_clock (void)
{
  g_autoptr (FpRecording) own = fp_test_finish_schedule (begin (A_WAITS "X R0 T20< R40"), 70);
  g_autoptr (FpRecording) moved = fp_recording_new (&(FpRecordingParts){
      &own->hosts.data[0].capture, 1, own->functions, &(FpClock){ .offset = 1000, .skew = 0.5 } });

  assert_path (moved, 0, (FpRange){ 1001, 1076 },
               "A running 1001-1015, X running 1015-1030, X timer 1030-1060, X running 1060-1075, "
               "A running 1075-1076");
}

static void
test_lost_events (void)
{
  FpBuilder *builder = begin ("A R0 B10 R20 B40 R50");

  fp_builder_add_loss (builder, &(FpLoss){ { 12, 14 }, 3, 0, FALSE });
  fp_builder_add_loss (builder, &(FpLoss){ { 42, 44 }, 3, 0, TRUE });

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, 70);
  assert_path (recording, 0, (FpRange){ 10, 50 },
               "A no-wakeup 10-20, A running 20-40, A lost-events 40-50");
}

static void
test_refusals (void)
{
  g_autoptr (FpRecording) calls = fp_test_recording_from_calls ("+main@0 -@10");
  g_autoptr (FpRecording) states = fp_test_finish_schedule (begin (TIMER_SCRIPT), 70);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (fp_critical_path_suggest_thread (calls), ==, FP_NONE);
  g_assert_null (fp_critical_path_new (calls, 0, FP_RANGE_ALL, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
  g_clear_error (&error);

  g_assert_null (fp_critical_path_new (states, 0, (FpRange){ FP_TIME_MIN + 1, FP_TIME_MAX - 1 },
                                       NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_USAGE);
  g_clear_error (&error);

  g_cancellable_cancel (cancellable);
  g_assert_null (fp_critical_path_new (states, 0, FP_RANGE_ALL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_suggestion (void)
{
  FpBuilder *builder = begin ("A R0 B10|L R0 B5 R10 B15 R20|X R0 B10 R20");

  fp_builder_name_thread (builder, 1, fp_builder_intern (builder, "lttng-consumerd", -1));

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, 70);
  g_assert_cmpuint (fp_critical_path_suggest_thread (recording), ==, 2);
}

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
  g_autoptr (FpPathSummary) timer = summarize (begin (TIMER_SCRIPT));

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
  FpBuilder *builder = begin (A_WAITS "X R0 W20<Y R40|Y R0");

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
      = { "43% in nap (X), waiting on a timer", "21% in A (1), running",
          "20% in A (1), waiting on the interrupt gpu", "10% in nap (X), running",
          "6% in X (2), running" };
  FpBuilder *builder = begin ("A R0 W9<X R50 Q56< R70|X R0 T10< R18 T20< R42");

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
  FpBuilder *builder = begin ("A T0< R70");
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
  g_assert_cmpstr (text, ==, "100% in nap (A), waiting on a timer");
}

static void
test_notes (void)
{
  FpBuilder *builder = begin ("A R0 P10 R50 B60|H P0 R12 B42");
  FpCpu cpu = { 0 };

  for (int i = 0; i < 4; i++)
    {
      FP_COLUMN_APPEND (cpu.times, (FpTime[]){ 0, 12, 42, 50 }[i]);
      FP_COLUMN_APPEND (cpu.threads, (guint32[]){ FP_NONE, 1, FP_NONE, 0 }[i]);
    }
  FP_COLUMN_APPEND (fp_builder_get_capture (builder)->cpus, cpu);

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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *name = g_strconcat ("/path/example/", examples[i].name, NULL);
      g_test_add_data_func (name, &examples[i], test_example);
    }
  g_test_add_func ("/path/life", test_life);
  g_test_add_func ("/path/clock", test_clock);
  g_test_add_func ("/path/lost-events", test_lost_events);
  g_test_add_func ("/path/refusals", test_refusals);
  g_test_add_func ("/path/suggestion", test_suggestion);
  g_test_add_func ("/path/sets", test_sets);
  g_test_add_func ("/path/namesakes", test_namesakes);
  g_test_add_func ("/path/contributors", test_contributors);
  g_test_add_func ("/path/kernel-frames", test_kernel_frames);
  g_test_add_func ("/path/notes", test_notes);
  return g_test_run ();
}
