#include "fp-test-trace.h"

#include <unistd.h>

static const FpTestTraceOptions plain = { 0 };

static FpRecording *
load_source (const char *relative)
{
  g_autofree char *path = g_build_filename (g_getenv ("FP_SOURCE_ROOT"), relative, NULL);
  return fp_test_load (path);
}

static const FpCapture *
get_only_capture (const FpRecording *recording)
{
  g_assert_cmpuint (recording->hosts.len, ==, 1);
  return recording->hosts.data[0].capture;
}

static const FpLane *
get_lane (const FpRecording *recording, const char *thread)
{
  g_autoptr (GArray) found = fp_recording_find_threads (recording, thread);

  g_assert_cmpuint (found->len, ==, 1);
  const FpThread *data = recording->threads.data[g_array_index (found, FpThreadId, 0)].data;
  g_assert_cmpuint (data->lanes.len, ==, 1);
  return &data->lanes.data[0];
}

/* Only those into `binary`, unless it is NULL. */
static guint
count_calls (const FpRecording *recording, const char *thread, const char *binary)
{
  const FpCapture *capture = get_only_capture (recording);
  const FpLane *lane = get_lane (recording, thread);
  guint count = 0;

  for (gsize i = 0; i < lane->steps.len; i++)
    if (lane->steps.data[i].kind == FP_STEP_ENTRY)
      {
        const guint32 index
            = capture->frames.data[capture->stacks.data[lane->steps.data[i].stack].frame].binary;
        count += binary == NULL
                 || (index != FP_NONE && g_str_equal (capture->binaries.data[index].path, binary));
      }
  return count;
}

static void
write_calls (const char *folder, const FpTestTraceOptions *options, guint64 first, guint n_calls)
{
  FpTestStream stream = fp_test_stream_new (options, 0);

  fp_test_write_metadata (folder, options);
  fp_test_stream_add_calls (&stream, first, 10, n_calls);
  fp_test_stream_save (&stream, folder, "chan_0");
}

/* The figures for real traces are babeltrace2's, and the call counts follow from the programs. */

static void
test_kernel_and_user (void)
{
  g_autoptr (FpRecording) recording = load_source ("data/examples/pipeline");

  g_assert_cmpstr (get_only_capture (recording)->host, ==, "demo");
  g_assert_cmpuint (recording->n_events, ==, 19543 + 133);
  g_assert_cmpint (recording->range.from, ==, 1798198460022980250);
  g_assert_cmpuint (count_calls (recording, "stage-a", "/opt/demo/pipeline"), ==, 12);
  /* The first call's clock value, on the kernel trace's offset. */
  g_assert_cmpint (get_lane (recording, "199")->times.data[0], ==,
                   1798198450034650641 + 10843538968);
}

static void
test_rotation (void)
{
  g_autoptr (FpRecording) recording = load_source ("tests/data/rotation");

  g_assert_cmpuint (recording->n_events, ==, 133);
  g_assert_cmpuint (get_only_capture (recording)->losses.len, ==, 0);
  g_assert_cmpuint (count_calls (recording, "488", "/opt/demo/pipeline"), ==, 5);
}

static void
test_libraries (void)
{
  g_autoptr (FpRecording) recording = load_source ("tests/data/plugin/metadata");
  const FpCapture *capture = get_only_capture (recording);
  guint n_identified = 0;

  g_assert_cmpuint (count_calls (recording, "225", "/opt/demo/gzip-plugin.so"), ==, 4);
  g_assert_cmpuint (count_calls (recording, "225", "/opt/demo/jpeg-plugin.so"), ==, 6);
  for (gsize i = 0; i < capture->binaries.len; i++)
    if (g_str_has_suffix (capture->binaries.data[i].path, "gzip-plugin.so"))
      n_identified += g_str_has_prefix (capture->binaries.data[i].build_id, "1f4d9b8abe230529");
  g_assert_cmpuint (n_identified, ==, 1);
}

static void
test_real_losses (void)
{
  g_autoptr (FpRecording) recording = load_source ("tests/data/lossy");

  g_assert_cmpuint (recording->n_events, ==, 1748);
  g_assert_cmpuint (recording->n_lost_events, ==, 8325);
}

static void
test_late_state_dump (void)
{
  g_autoptr (FpRecording) recording = load_source ("tests/data/snapshot-wrapped");

  g_assert_cmpuint (recording->n_events, ==, 1118);
  g_assert_cmpuint (count_calls (recording, "421", NULL), >, 500);
  g_assert_cmpuint (count_calls (recording, "421", "/opt/demo/chatty"), ==,
                    count_calls (recording, "421", NULL));
}

/* One thread hops between more streams than there are helpers, for many batches. */
static void
test_many_streams (void)
{
  const guint n_streams = 300, n_rounds = 400;

  fp_test_write_metadata ("t", &plain);
  for (guint cpu = 0; cpu < n_streams; cpu++)
    {
      FpTestStream stream = fp_test_stream_new (&plain, cpu);
      g_autofree char *name = g_strdup_printf ("chan_%u", cpu);

      fp_test_stream_add_calls (&stream, 100 + 2 * (guint64)cpu, 2 * (guint64)n_streams,
                                cpu == 0 ? 50 * n_rounds : n_rounds);
      fp_test_stream_save (&stream, "t", name);
    }

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  const FpLane *lane = get_lane (recording, "7");
  g_assert_cmpuint (count_calls (recording, "7", NULL), ==, (guint64)(n_streams + 49) * n_rounds);
  for (guint i = 0; i < 2 * n_streams * n_rounds; i++)
    g_assert_cmpint (lane->times.data[i], ==, 100 + i);
}

/* As per-process buffers give, each with its own measure of the clock's offset. */
static void
test_many_traces (void)
{
  const guint n_traces = 200;

  for (guint i = 0; i < n_traces; i++)
    {
      g_autofree char *folder = g_strdup_printf ("t/%03u", i);
      write_calls (folder, &(FpTestTraceOptions){ .id = i, .clock_offset = 5000 - i * 7 },
                   100 + 2 * i, 1);
    }

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  const FpLane *lane = get_lane (recording, "7");
  g_assert_cmpuint (count_calls (recording, "7", NULL), ==, n_traces);
  for (guint i = 0; i < 2 * n_traces; i++)
    g_assert_cmpint (lane->times.data[i], ==, 5100 + i);
}

static void
test_hosts (void)
{
  write_calls ("t/a", &(FpTestTraceOptions){ .id = 1 }, 100, 1);
  write_calls ("t/b", &(FpTestTraceOptions){ .id = 2 }, 200, 1);
  write_calls ("t/rebooted", &(FpTestTraceOptions){ .id = 3, .boot = 1 }, 100, 1);
  write_calls ("t/other", &(FpTestTraceOptions){ .id = 4, .host = "other" }, 100, 1);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->hosts.len, ==, 3);
  g_assert_cmpuint (recording->hosts.data[0].capture->n_events, ==, 4);
}

/* The second snapshot begins inside the first, and its packet has grown since. */
static void
test_overlapping_snapshots (gconstpointer has_metadata_packet)
{
  const FpTestTraceOptions options
      = { .id = 1, .has_metadata_packet = GPOINTER_TO_INT (has_metadata_packet) };

  write_calls ("t/1", &options, 100, 10);
  write_calls ("t/2", &options, 150, 10);
  write_calls ("t/copy-of-2", &options, 150, 10);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 30);
  g_assert_cmpuint (count_calls (recording, "7", NULL), ==, 15);
  g_assert_cmpuint (fp_test_count_warnings (recording, "*steps back*"), ==, 0);
}

static void
test_wrapped_buffers (void)
{
  FpTestStream idle = fp_test_stream_new (&plain, 0);
  FpTestStream busy = fp_test_stream_new (&plain, 1);

  fp_test_write_metadata ("t", &plain);
  fp_test_stream_add_calls (&idle, 100, 10, 1);
  fp_test_stream_save (&idle, "t", "chan_0");
  busy.tid = 8;
  fp_test_stream_begin_packet (&busy, 5000);
  fp_test_stream_add_event (&busy, FP_TEST_ENTRY, 5000, 0x2000);
  fp_test_stream_add_event (&busy, FP_TEST_EXIT, 5010, 0x2000);
  fp_test_stream_add_event (&busy, FP_TEST_EXIT, 5020, 0x3000);
  fp_test_stream_end_packet (&busy, 5030);
  fp_test_stream_save (&busy, "t", "chan_1");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpint (get_lane (recording, "8")->times.data[0], ==, 5000);
}

static void
test_loss_range (void)
{
  FpTestStream stream = fp_test_stream_new (&plain, 3);

  fp_test_write_metadata ("t", &plain);
  fp_test_stream_add_calls (&stream, 100, 10, 2);
  stream.n_discarded = 6;
  fp_test_stream_add_calls (&stream, 200, 10, 2);
  fp_test_stream_save (&stream, "t", "chan_3");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  const FpCapture *capture = get_only_capture (recording);
  g_assert_cmpuint (capture->losses.len, ==, 1);
  g_assert_cmpint (capture->losses.data[0].range.from, ==, 119);
  g_assert_cmpint (capture->losses.data[0].range.to, ==, 219);
  g_assert_cmpuint (capture->losses.data[0].n_events, ==, 6);
  g_assert_cmpuint (capture->losses.data[0].cpu, ==, 3);
}

static void
test_time_steps_back (void)
{
  FpTestStream stream = fp_test_stream_new (&plain, 0);

  fp_test_write_metadata ("t", &plain);
  fp_test_stream_begin_packet (&stream, 1);
  fp_test_stream_add_event (&stream, FP_TEST_ENTRY, 100, 0x1000);
  fp_test_stream_add_event (&stream, FP_TEST_EXIT, 90, 0x1000);
  stream.procname = "a-name-of-16-ch.";
  fp_test_stream_add_event (&stream, FP_TEST_OTHER, 300, 0);
  fp_test_stream_end_packet (&stream, 400);
  fp_test_stream_save (&stream, "t", "chan_0");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 3);
  g_assert_cmpint (get_lane (recording, "a-name-of-16-ch.")->times.data[1], ==, 100);
  g_assert_cmpint (recording->range.to, >=, 300);
  g_assert_cmpuint (fp_test_count_warnings (recording, "Time steps back in *chan_0: 1 event*"), ==,
                    1);
}

static void
test_no_clock (void)
{
  write_calls ("t", &(FpTestTraceOptions){ .lacks_clock = TRUE }, 100, 3);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (count_calls (recording, "7", NULL), ==, 3);
  g_assert_cmpint (recording->range.from, ==, 0);
  g_assert_cmpuint (fp_test_count_warnings (recording, "*no clock*"), ==, 1);
}

static void
test_no_thread_id (void)
{
  write_calls ("t", &(FpTestTraceOptions){ .lacks_contexts = TRUE }, 100, 3);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 6);
  g_assert_cmpuint (fp_test_count_warnings (recording, "3 calls *add-context*vtid*"), ==, 1);
}

/* The fast form's exit has no fields. The process is known from the trace's environment alone. */
static void
test_fast_calls (void)
{
  const FpTestTraceOptions options = {
    .lacks_contexts = TRUE,
    .environment = "vpid = 41; procname = \"server\";",
    .declarations
    = "event { name = \"lttng_ust_cyg_profile_fast:func_entry\"; id = 3; stream_id = 0;"
      "  context := struct { u32 _vtid; }; fields := struct { u64 _addr; }; };"
      "event { name = \"lttng_ust_cyg_profile_fast:func_exit\"; id = 4; stream_id = 0;"
      "  context := struct { u32 _vtid; }; };",
  };
  FpTestStream stream = fp_test_stream_new (&options, 0);

  fp_test_write_metadata ("t", &options);
  fp_test_stream_begin_packet (&stream, 1);
  fp_test_stream_add_header (&stream, FP_TEST_FIRST_FREE_ID, 100);
  fp_test_stream_add_integer (&stream, 42, 4);
  fp_test_stream_add_integer (&stream, 0x1000, 8);
  fp_test_stream_add_header (&stream, FP_TEST_FIRST_FREE_ID + 1, 130);
  fp_test_stream_add_integer (&stream, 42, 4);
  fp_test_stream_end_packet (&stream, 200);
  fp_test_stream_save (&stream, "t", "chan_0");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpint (get_lane (recording, "42")->times.data[1], ==, 130);
  g_assert_cmpint (get_lane (recording, "42")->steps.data[1].kind, ==, FP_STEP_EXIT);
  g_assert_cmpint (recording->processes.data[0].pid, ==, 41);
  g_assert_cmpstr (recording->processes.data[0].name, ==, "server");
}

static void
test_discovery (void)
{
  g_autofree char *loop = fp_test_path ("t/a b/loop");
  g_autofree char *alias = fp_test_path ("t/alias");

  write_calls ("t/a b/trace", &(FpTestTraceOptions){ .lacks_clock = TRUE }, 100, 2);
  fp_test_write ("t/metadata", "[Application]\nname=org.example.App\n", -1);
  fp_test_write ("t/photos/metadata/list", "x", -1);
  g_assert_no_errno (symlink ("..", loop));
  g_assert_no_errno (symlink ("a b/trace", alias));

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 4);
  g_assert_cmpuint (recording->load_warnings->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ctf/real/kernel-and-user", test_kernel_and_user);
  g_test_add_func ("/ctf/real/rotation", test_rotation);
  g_test_add_func ("/ctf/real/libraries", test_libraries);
  g_test_add_func ("/ctf/real/losses", test_real_losses);
  g_test_add_func ("/ctf/real/late-state-dump", test_late_state_dump);
  g_test_add_func ("/ctf/merge/many-streams", test_many_streams);
  g_test_add_func ("/ctf/merge/many-traces", test_many_traces);
  g_test_add_func ("/ctf/merge/hosts", test_hosts);
  g_test_add_data_func ("/ctf/merge/snapshots-opened-apart", GINT_TO_POINTER (FALSE),
                        test_overlapping_snapshots);
  g_test_add_data_func ("/ctf/merge/snapshots-opened-together", GINT_TO_POINTER (TRUE),
                        test_overlapping_snapshots);
  g_test_add_func ("/ctf/merge/wrapped-buffers", test_wrapped_buffers);
  g_test_add_func ("/ctf/merge/loss-range", test_loss_range);
  g_test_add_func ("/ctf/merge/time-steps-back", test_time_steps_back);
  g_test_add_func ("/ctf/merge/no-clock", test_no_clock);
  g_test_add_func ("/ctf/calls/no-thread-id", test_no_thread_id);
  g_test_add_func ("/ctf/calls/fast", test_fast_calls);
  g_test_add_func ("/ctf/discovery", test_discovery);
  return g_test_run ();
}
