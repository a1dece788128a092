/* Small kernel traces in CTF, alone and beside a user-space trace. */
#include "../ctf/fp-test-trace.h"
#include "readers/fp-events.h"

#include <string.h>

enum
{
  SWITCH = FP_TEST_FIRST_FREE_ID,
  PID_NS,
  STACK,
  PERF_COMM,
  PERF_SYSCALL,
  PERF_CYCLES,
  LONG_EVENT,
};

static const FpTestTraceOptions user_options = { .id = 1 };
static const FpTestTraceOptions kernel_options = {
  .domain = "kernel",
  .id = 2,
  .lacks_contexts = TRUE,
  .environment = "machine = \"aarch64\";",
  .declarations
  = "event { name = sched_switch; id = 3; stream_id = 0; fields := struct {\n"
    "  u64 prev_tid; u64 prev_state; u64 next_tid; string next_comm; }; };\n"
    "event { name = lttng_statedump_process_pid_ns; id = 4; stream_id = 0; fields := struct {\n"
    "  u64 tid; u64 vtid; u64 ns_level; }; };\n"
    "event { name = kmem_kfree; id = 5; stream_id = 0;\n"
    "  context := struct { u64 callstack_kernel[3]; u64 callstack_user[1]; }; };\n"
    "event { name = perf_comm; id = 6; stream_id = 0; fields := struct { u64 tid; }; };\n"
    "event { name = \"raw_syscalls:sys_enter\"; id = 7; stream_id = 0; fields := struct {\n"
    "  u64 perf_ip; u64 perf_tid; u64 common_flags; u64 id; u64 perf_callchain[1]; }; };\n"
    "event { name = \"cycles:u\"; id = 8; stream_id = 0; fields := struct {\n"
    "  u64 perf_ip; u64 perf_tid; u64 perf_period; u64 perf_callchain[5]; }; };\n"
    "event { name = lengthy; id = 9; stream_id = 0; fields := struct {\n"
    "  enum : u64 { ON = 1 } mode; string text; u8 bytes[100000]; }; };\n",
};

#define ADD(stream, id, time, ...)                                                                 \
  add_event (stream, id, time, (const gint64[]){ __VA_ARGS__ },                                    \
             G_N_ELEMENTS (((const gint64[]){ __VA_ARGS__ })))

static void
add_event (FpTestStream *stream, guint32 id, guint64 time, const gint64 *values, gsize n_values)
{
  fp_test_stream_add_header (stream, id, time);
  for (gsize i = 0; i < n_values; i++)
    fp_test_stream_add_integer (stream, values[i], 8);
}

static void
add_text (FpTestStream *stream, const char *text)
{
  g_byte_array_append (stream->bytes, (const guint8 *)text, strlen (text) + 1);
}

static void
add_switch (FpTestStream *stream, guint64 time, gint64 prev, gint64 next)
{
  ADD (stream, SWITCH, time, prev, 1, next);
  add_text (stream, "worker");
}

static FpTestStream
begin (const FpTestTraceOptions *options)
{
  FpTestStream stream = fp_test_stream_new (options, 0);

  fp_test_stream_begin_packet (&stream, 0);
  return stream;
}

static void
save (FpTestStream *stream)
{
  const char *folder = stream->options == &kernel_options ? "trace/kernel" : "trace/ust";

  fp_test_stream_end_packet (stream, 1000);
  fp_test_write_metadata (folder, stream->options);
  fp_test_stream_save (stream, folder, "channel_0");
}

static FpThreadId
find (const FpRecording *recording, const char *tid)
{
  g_autoptr (GArray) found = fp_recording_find_threads (recording, tid);

  g_assert_cmpuint (found->len, ==, 1);
  return g_array_index (found, FpThreadId, 0);
}

static const FpThread *
get_thread (const FpRecording *recording, const char *tid)
{
  return recording->threads.data[find (recording, tid)].data;
}

/* Threads 500 and 600 are each thread 7 of a container, and the host has a thread 7 too. */
static void
test_containers (gconstpointer has_dump)
{
  FpTestStream kernel = begin (&kernel_options);
  FpTestStream user = begin (&user_options);

  if (has_dump != NULL)
    {
      ADD (&kernel, PID_NS, 1, 500, 7, 1);
      ADD (&kernel, PID_NS, 2, 500, 500, 0);
      ADD (&kernel, PID_NS, 3, 600, 7, 1);
      user.procname = "stale";
    }
  add_switch (&kernel, 10, 7, 500);
  fp_test_stream_add_event (&user, FP_TEST_ENTRY, 11, 0x1000);
  add_switch (&kernel, 20, 500, 600);
  fp_test_stream_add_event (&user, FP_TEST_OTHER, 21, 0);
  add_switch (&kernel, 30, 600, 500);
  fp_test_stream_add_event (&user, FP_TEST_EXIT, 31, 0x1000);
  add_switch (&kernel, 40, 500, 0);
  save (&kernel);
  save (&user);

  g_autoptr (FpRecording) recording = fp_test_load ("trace");
  const FpThreadId second = find (recording, "600");
  const FpInstants *instants = &get_thread (recording, "600")->instants;
  g_assert_cmpuint (get_thread (recording, "7")->lanes.len, ==, 0);
  g_assert_cmpuint (get_thread (recording, "500")->lanes.data[0].steps.len, ==, 2);
  g_assert_cmpint (recording->processes.data[recording->threads.data[second].process].pid, ==, 600);
  g_assert_cmpuint (instants->times.len, ==, 1);
  g_assert_cmpint (instants->times.data[0], ==, 21);
  g_assert_cmpstr (fp_capture_get_name (recording->hosts.data[0].capture, instants->names.data[0]),
                   ==, "app:other");

  const FpEventQuery query = { &second, 1, { 10, 40 } };
  gboolean has_more = TRUE;
  g_autoptr (GPtrArray) events = fp_events_list (recording, &query, 3, &has_more, NULL, NULL, NULL);
  const FpRawEvent *const *found = (const FpRawEvent *const *)events->pdata;
  g_assert_cmpuint (events->len, ==, 3);
  g_assert_false (has_more);
  g_assert_cmpuint (found[0]->thread, ==, find (recording, "500"));
  g_assert_cmpstr (found[1]->name, ==, "app:other");
  g_assert_cmpuint (found[2]->thread, ==, second);
}

static void
test_gap_follows_last_event (void)
{
  FpTestStream kernel = begin (&kernel_options);
  const FpTime times[] = { 10, 20, 30, 35, 50, 60 };

  add_switch (&kernel, 10, 0, 5);
  fp_test_stream_end_packet (&kernel, 15);
  fp_test_stream_begin_packet (&kernel, 15);
  add_switch (&kernel, 20, 5, 0);
  add_switch (&kernel, 30, 0, 5);
  fp_test_stream_add_event (&kernel, FP_TEST_OTHER, 35, 0);
  kernel.n_discarded = 9;
  fp_test_stream_end_packet (&kernel, 50);
  fp_test_stream_begin_packet (&kernel, 50);
  add_switch (&kernel, 60, 5, 0);
  save (&kernel);

  g_autoptr (FpRecording) recording = fp_test_load ("trace");
  const FpStates *states = &get_thread (recording, "5")->states;
  g_assert_cmpmem (states->times.data, states->times.len * sizeof *times, times, sizeof times);
  g_assert_cmpint (states->changes.data[3].state, ==, FP_STATE_UNKNOWN);
}

/* CPU 1's file has junk after a packet that ends at `end`. CPU 0's goes on for 50 ms. */
static void
test_cut_file (gconstpointer end)
{
  FpTestStream whole = begin (&kernel_options), cut = fp_test_stream_new (&kernel_options, 1);
  const gboolean lacks_events = GPOINTER_TO_UINT (end) < 50000000;

  add_switch (&whole, 50000000, 0, 6);
  fp_test_stream_end_packet (&whole, 50000000);
  fp_test_stream_begin_packet (&cut, 0);
  add_switch (&cut, 10, 0, 5);
  fp_test_stream_add_event (&cut, FP_TEST_OTHER, 12, 0);
  fp_test_stream_end_packet (&cut, GPOINTER_TO_UINT (end));
  fp_test_stream_add_integer (&cut, 0, 8);
  fp_test_write_metadata ("trace", &kernel_options);
  fp_test_stream_save (&whole, "trace", "chan_0");
  fp_test_stream_save (&cut, "trace", "chan_1");

  g_autoptr (FpRecording) recording = fp_test_load ("trace");
  const FpStates *states = &get_thread (recording, "5")->states;
  g_assert_cmpint (FP_COLUMN_LAST (states->times), ==, lacks_events ? 12 : 10);
  g_assert_cmpint (FP_COLUMN_LAST (states->changes).state, ==,
                   lacks_events ? FP_STATE_UNKNOWN : FP_STATE_USER);
}

/* Innermost first, with "k" after the kernel's and "r" after a return address. */
static void
assert_stack (const FpCapture *capture, FpStackId stack, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; stack != FP_EMPTY_STACK; stack = capture->stacks.data[stack].parent)
    {
      const FpFrame *frame = &capture->frames.data[capture->stacks.data[stack].frame];

      g_string_append_printf (text, "%x%s%s;", (guint32)frame->address,
                              frame->process == FP_NONE ? "k" : "",
                              frame->is_return_address ? "r" : "");
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_callstack_contexts (void)
{
  FpTestStream kernel = begin (&kernel_options);

  add_switch (&kernel, 10, 0, 5);
  ADD (&kernel, STACK, 20, (gint32)0xc0001000, (gint32)0x81000010, (gint32)0x81000020, 0x4010);
  save (&kernel);

  g_autoptr (FpRecording) recording = fp_test_load ("trace");
  const FpSamples *samples = &get_thread (recording, "5")->samples;
  g_assert_cmpstr (recording->types.data[0].name, ==, FP_TYPE_SAMPLES);
  g_assert_cmpuint (samples->rows.len, ==, 1);
  assert_stack (recording->hosts.data[0].capture, samples->rows.data[0].stack,
                "81000010kr;81000020kr;4010;");
}

static void
test_perf (void)
{
  FpTestStream kernel = begin (&kernel_options);

  ADD (&kernel, PERF_COMM, 0, 5);
  ADD (&kernel, PERF_SYSCALL, 10, 0, 5, 0, 98, 0x4000);
  ADD (&kernel, PERF_CYCLES, 20, 0, 5, 777, -128, (gint32)0x81000010, -512, 0x4010, 0x4020);
  add_switch (&kernel, 30, 5, 0);
  save (&kernel);

  g_autoptr (FpRecording) recording = fp_test_load ("trace");
  const FpCapture *capture = recording->hosts.data[0].capture;
  const FpThread *thread = get_thread (recording, "5");
  const FpSample *sample = &thread->samples.rows.data[1];
  g_assert_cmpint (recording->range.from, ==, 10);
  g_assert_cmpint (thread->states.times.data[0], ==, 10);
  g_assert_cmpstr (fp_capture_get_name (capture, thread->states.changes.data[0].detail), ==,
                   "futex");
  g_assert_cmpstr (capture->types.data[0].name, ==, "cycles_u");
  g_assert_cmpuint (sample->type, ==, 0);
  g_assert_cmpint (sample->weight, ==, 777);
  g_assert_cmpstr (capture->types.data[sample->count_type].name, ==, FP_TYPE_SAMPLES);
  assert_stack (capture, sample->stack, "81000010k;4010;4020r;");
}

static void
test_raw_events (void)
{
  FpTestStream kernel = begin (&kernel_options);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  gboolean has_more = FALSE;

  ADD (&kernel, LONG_EVENT, 10, 1);
  add_text (&kernel, "a\nb");
  for (guint i = 0; i < 100000; i++)
    fp_test_stream_add_integer (&kernel, 3, 1);
  add_switch (&kernel, 20, 5, 0);
  save (&kernel);

  g_autoptr (FpRecording) recording = fp_test_load ("trace");
  const FpEventQuery query = { .range = FP_RANGE_ALL };
  g_autoptr (GPtrArray) events = fp_events_list (recording, &query, 1, &has_more, NULL, NULL, NULL);
  g_autofree char *fields = fp_raw_event_format_fields (events->pdata[0]);
  g_assert_true (has_more);
  g_assert_true (g_pattern_match_simple ("mode=1 (ON), text=\"a?b\", bytes=[3, 3, *3]", fields));
  g_assert_null (strchr (fields, '\n'));

  g_cancellable_cancel (cancellable);
  g_assert_null (fp_events_list (recording, &query, 1, NULL, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  fp_test_write ("trace/kernel/metadata", "", 0);
  g_assert_null (fp_events_list (recording, &query, 1, NULL, NULL, NULL, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
  fp_test_assert_no_children ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/kernel/containers-by-dump", "", test_containers);
  g_test_add_data_func ("/kernel/containers-by-cpu", NULL, test_containers);
  g_test_add_func ("/kernel/gap", test_gap_follows_last_event);
  g_test_add_data_func ("/kernel/cut-file", GUINT_TO_POINTER (15), test_cut_file);
  g_test_add_data_func ("/kernel/padded-file", GUINT_TO_POINTER (50000000), test_cut_file);
  g_test_add_func ("/kernel/callstack-contexts", test_callstack_contexts);
  g_test_add_func ("/kernel/perf", test_perf);
  g_test_add_func ("/kernel/raw-events", test_raw_events);
  return g_test_run ();
}
