/* Small schedules whose paths follow from how they are built. */
#include "critpath/fp-path-notes.h"
#include "fp-test-schedule.h"
#include "model/fp-builder-edit.h"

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
      if (path->causes.data[i].guess != FP_GUESS_NONE)
        g_string_append_printf (text, " (%s?)", fp_guess_get_key (path->causes.data[i].guess));
      if (path->causes.data[i].client != FP_NONE)
        g_string_append_printf (text, " for %s",
                                path->recording->threads.data[path->causes.data[i].client].name);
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

/* Each is the shape of a mistake that a real program showed. The trace ends at 1000. */
#define BUILD "M R0 W10<S R300 W302<T R600 W602<L R900|L<M R5 E900|S<M R8 E300|T<M R301 E600"
#define PROXY                                                                                      \
  "C R0 N10<X R990|X N0@poll<C R10 N20@poll<H R300 N302@poll<H R600 N602@poll<U R980|"             \
  "U N0<X R15 T16< R975 N981|H T0< R298 N300<X R301 T303< R598 N600<X R601 T603"
#define LOCK_WAIT "A R0 W100@poll<X R900|X R0 T5< R890"
#define CHECKER "H T0< R298 N300<X R301 T303< R598 N600<X R601 T603< R898 N900<X R901 T903"

static const Example real_shapes[] = {
  { "side-steps", BUILD, { 0, 910 }, "M running 0-5, L running 5-900, M running 900-910" },
  { "side-steps-part", BUILD, { 100, 400 }, "L running 100-400" },
  { "health-check",
    PROXY,
    { 0, 995 },
    "C running 0-10, X running 10-15, U running 15-16, U timer 16-975, U running 975-980, X "
    "running "
    "980-990, C running 990-995" },
  { "health-check-part", PROXY, { 100, 500 }, "U timer 100-500" },
  { "deadlock-timer",
    "A R0 T100@poll< R500 W501@poll<X R900|X R0 T5< R890",
    { 0, 900 },
    "A running 0-100, X timer 100-890, X running 890-900" },
  { "deadlock-timer-part",
    "A R0 T100@poll< R500 W501@poll<X R900|X R0 T5< R890",
    { 0, 300 },
    "A running 0-100, X timer 100-300" },
  { "deadlock-timer-with-no-stacks",
    "A R0 T100< R500 W501<X R900|X R0",
    { 0, 900 },
    "A running 0-100, X running 100-501 (resumed?), X running 501-900" },
  { "sleep-before-a-lock",
    "A R0 T100@sleep< R500 W501@futex<X R900|X R0",
    { 0, 900 },
    "A running 0-100, A timer 100-500, A running 500-501, X running 501-900" },
  { "lock-holder", LOCK_WAIT, { 0, 900 }, "A running 0-100, X timer 100-890, X running 890-900" },
  { "contact-before-the-range",
    "A R0 W400<X R900|X W0<A R20",
    { 100, 900 },
    "A running 100-400, X running 400-900" },
  { "contact-in-the-range",
    "A R0 W400<X R900|X W0<A R20",
    { 0, 900 },
    "A running 0-20, X running 20-900" },
  { "bump-at-a-lock",
    "A R0 W895<X R900|X<A R10",
    { 0, 910 },
    "A running 0-895, X running 895-900, A running 900-910" },
  { "step-held-up-by-a-daemon",
    "M R0 W10<S R300 W302<L R900|L<M R5 W500<D R700 E900|S<M R8 E300|D R0",
    { 0, 900 },
    "M running 0-5, L running 5-500, D running 500-700, L running 700-900" },
  { "slowest-stage-first",
    "A W0<X R310 W400<X R610 W700<X R910|X W0<Y R300 W311<Y R600 W611<Y R900|Y R0",
    { 0, 910 },
    "Y running 0-900, X running 900-910" },
  { "busy-server",
    "A R0 N100<X R200 N700<X R800|X R0",
    { 0, 800 },
    "A running 0-100, X running 100-200, A running 200-700, X running 700-800" },
  { "producer",
    "A R0 W100<X R200 W700<X R800|X R0",
    { 0, 800 },
    "A running 0-100, X running 100-800" },
  { "another-client",
    "A R0 N200<X R810|X N0<B R100|B R0 N101<X R800",
    { 0, 810 },
    "A running 0-200, X running 200-800 for B, X running 800-810" },
  { "another-client-in-between",
    "A R0 W100<X R200|X W0<A R10 W80<C R90|C R0 W91<X R150",
    { 0, 200 },
    "A running 0-10, X running 10-80, C running 80-90, X running 90-150 for C, X running 150-200" },
  { "load-generator",
    "C R0 N10<X R990|X N0@poll<G R5 N20@poll<G R300 N302@poll<G R600|G R0 N6<X R19 N300<X R301 "
    "N600",
    { 20, 990 },
    "G running 20-300 (caller?), X running 300-301, G running 301-600 (caller?), X running "
    "600-990" },
  { "sleep-and-check",
    "A R0 T10@nap< R300 T301@nap< R600 T601@nap< R900|X<A R5 E800",
    { 0, 910 },
    "A running 0-5, X running 5-800 (poll?), A timer 800-900, A running 900-910" },
  { "child-ends-amid-sleeps",
    "A R0 T10@nap< R300 T301@nap< R600 T601@nap< R900|X<A R5 E400",
    { 301, 600 },
    "A timer 301-600" },
  { "request-before-a-join",
    "A R0 N20@read<X R500 W501@wait4<Y R900|X N0<A R20|Y<A R5 E900",
    { 0, 300 },
    "A running 0-20, X running 20-300" },
  { "inferred-waker",
    "A R0 N200<X? R800|X R0",
    { 0, 810 },
    "A running 0-200, X running 200-800 (loopback?), A running 800-810" },
  { "timer-in-an-event-loop",
    "C R0 N10<X R990|X N0@poll<C R10 N20@poll<H R300 N302@poll<H R600 T602@poll< R880|" CHECKER,
    { 20, 880 },
    "X timer 20-300 (timer?), X running 300-302, X timer 302-600 (timer?), X running 600-602, X "
    "timer 602-880" },
  { "only-other-clients",
    "C R0 N10<X R990|X N0@poll<C R10 N20@poll<H R300 N302@poll<H R600|" CHECKER,
    { 20, 990 },
    "X other-clients 20-300, X running 300-302, X other-clients 302-600, X running 600-990" },
  { "unasked-caller",
    "C R0 N10<X R990|X N0@poll<C R10 N20@poll<P R900|P T0< R890",
    { 20, 990 },
    "P timer 20-890 (caller?), P running 890-900 (caller?), X running 900-990" },
};

static void
test_real_shape (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (FpRecording) recording
      = fp_test_finish_schedule (fp_test_begin_schedule (example->script), 1000);

  assert_path (recording, 0, example->range, example->path);
}

/* W finishes the loop's job while the loop is awake for the health check. */
static void
test_unseen_reply (void)
{
  FpBuilder *builder = fp_test_begin_schedule (
      "C R0 N10<X R910|X N0@poll<C R10 N20@poll<H R300 N302@poll<H R600 N602@poll<H R900|"
      "W W0<X R15 B905|" CHECKER);
  FpCpu cpu = { 0 };

  for (int i = 0; i < 2; i++)
    {
      FP_COLUMN_APPEND (cpu.times, (FpTime[]){ 15, 905 }[i]);
      FP_COLUMN_APPEND (cpu.threads, (guint32[]){ 2, FP_NONE }[i]);
    }
  FP_COLUMN_APPEND (fp_builder_edit_capture (builder)->cpus, cpu);

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, 1000);
  assert_path (recording, 0, (FpRange){ 0, 910 },
               "C running 0-10, X running 10-15, W running 15-900 (reply?), X running 900-910");
}

static void
test_example (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (FpRecording) recording
      = fp_test_finish_schedule (fp_test_begin_schedule (example->script), 70);

  assert_path (recording, 0, example->range, example->path);
}

static void
test_life (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_finish_schedule (fp_test_begin_schedule ("A R0|X<A P30 R35"), 70);
  g_autoptr (GError) error = NULL;

  assert_path (recording, 1, FP_RANGE_ALL, "X preempted 30-35, X running 35-70");
  assert_path (recording, 1, (FpRange){ 20, 33 }, "A running 20-30, X preempted 30-33");
  g_assert_null (fp_critical_path_new (recording, 1, (FpRange){ FP_TIME_MIN, 20 }, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
}

static void
test_clock (void)
{
  g_autoptr (FpRecording) own
      = fp_test_finish_schedule (fp_test_begin_schedule (A_WAITS "X R0 T20< R40"), 70);
  g_autoptr (FpRecording) moved = fp_recording_new (&(FpRecordingParts){
      &own->hosts.data[0].capture, 1, own->functions, &(FpClock){ .offset = 1000, .skew = 0.5 } });

  assert_path (moved, 0, (FpRange){ 1001, 1076 },
               "A running 1001-1015, X running 1015-1030, X timer 1030-1060, X running 1060-1075, "
               "A running 1075-1076");
}

static void
test_lost_events (void)
{
  FpBuilder *builder = fp_test_begin_schedule ("A R0 B10 R20 B40 R50");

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
  g_autoptr (FpRecording) states
      = fp_test_finish_schedule (fp_test_begin_schedule (TIMER_SCRIPT), 70);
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
  FpBuilder *builder = fp_test_begin_schedule ("A R0 B10|L R0 B5 R10 B15 R20|X R0 B10 R20");

  fp_builder_name_thread (builder, 1, fp_builder_intern (builder, "lttng-consumerd", -1));

  g_autoptr (FpRecording) recording = fp_test_finish_schedule (builder, 70);
  g_assert_cmpuint (fp_critical_path_suggest_thread (recording), ==, 2);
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
  for (gsize i = 0; i < G_N_ELEMENTS (real_shapes); i++)
    {
      g_autofree char *name = g_strconcat ("/path/shape/", real_shapes[i].name, NULL);
      g_test_add_data_func (name, &real_shapes[i], test_real_shape);
    }
  g_test_add_func ("/path/unseen-reply", test_unseen_reply);
  g_test_add_func ("/path/life", test_life);
  g_test_add_func ("/path/clock", test_clock);
  g_test_add_func ("/path/lost-events", test_lost_events);
  g_test_add_func ("/path/refusals", test_refusals);
  g_test_add_func ("/path/suggestion", test_suggestion);
  return g_test_run ();
}
