#include "fp-test-trace.h"

#include "base/fp-program-files.h"
#include "readers/ctf/fp-ctf-helper-config.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const FpTestTraceOptions plain = { 0 };

/* Two packets of `n_calls` calls each, in a thread of its own. */
static FpTestStream
make_stream (guint cpu, guint n_calls)
{
  FpTestStream stream = fp_test_stream_new (&plain, cpu);

  stream.tid = 10 + cpu;
  fp_test_stream_add_calls (&stream, 100, 10, n_calls);
  fp_test_stream_add_calls (&stream, 100 + 10 * (guint64)n_calls, 10, n_calls);
  return stream;
}

/* It has 20 events. */
static void
write_sound_trace (const char *folder)
{
  FpTestStream stream = make_stream (0, 5);

  fp_test_write_metadata (folder, &plain);
  fp_test_stream_save (&stream, folder, "chan_0");
}

static void
assert_refused (const char *path, const char *glob)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fp_test_try_load (path, &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
  g_test_message ("%s", error->message);
  g_assert_true (g_pattern_match_simple (glob, error->message));
}

static void
assert_kept (guint64 n_events, const char *glob)
{
  g_autoptr (FpRecording) recording = fp_test_load ("t");

  g_assert_cmpuint (fp_test_count_warnings (recording, glob), ==, 1);
  g_assert_cmpuint (recording->load_warnings->len, ==, 1);
  g_assert_cmpuint (recording->n_events, ==, n_events);
}

static void
test_broken_metadata (void)
{
  fp_test_write ("t/bad/metadata", "/* CTF 1.8 */\n\ntrace { major 1; };\n", -1);
  assert_refused ("t", "*bad/metadata: *line 3*syntax error*");
  write_sound_trace ("t/good");
  assert_kept (20, "*bad/metadata: *line 3*");
}

static void
test_empty_metadata (void)
{
  write_sound_trace ("t");
  fp_test_write ("t/metadata", "", 0);
  assert_refused ("t", "*/t/metadata: the file is empty.");
}

static void
test_no_streams (void)
{
  fp_test_write_metadata ("t", &plain);
  assert_refused ("t", "*/t holds*no stream*");
}

static void
test_cut_stream (void)
{
  FpTestStream stream = make_stream (1, 5);

  write_sound_trace ("t");
  g_byte_array_set_size (stream.bytes, stream.bytes->len - 30);
  fp_test_stream_save (&stream, "t", "chan_1");
  assert_kept (20 + 10, "*/t/chan_1 is cut short*");
}

/* libbabeltrace2 is tried on a link to each stream, whose path means nothing to the user. */
static void
test_stream_without_a_whole_packet (void)
{
  FpTestStream stream = make_stream (1, 5);

  write_sound_trace ("t");
  g_byte_array_set_size (stream.bytes, 70);
  fp_test_stream_save (&stream, "t", "chan_1");
  assert_kept (20, "*/t/chan_1*");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (fp_test_count_warnings (recording, "*/stream*"), ==, 0);
}

static void
test_stray_file (void)
{
  write_sound_trace ("t");
  fp_test_write ("t/notes.txt", "Recorded on the staging machine, while it was under load.\n", -1);
  assert_kept (20, "Cannot read */t/notes.txt: *");
}

static void
test_unknown_event (void)
{
  FpTestStream stream = make_stream (1, 1000);

  write_sound_trace ("t");
  fp_test_stream_begin_packet (&stream, 50000);
  fp_test_stream_add_event (&stream, 99, 50001, 0);
  fp_test_stream_end_packet (&stream, 50002);
  fp_test_stream_save (&stream, "t", "chan_1");
  assert_kept (20 + 4000, "Cannot read */t/chan_1*: *o event*");
}

static void
test_unreadable_stream (void)
{
  g_autofree char *path = fp_test_path ("t/chan_1");
  FpTestStream stream = make_stream (1, 5);

  write_sound_trace ("t");
  fp_test_stream_save (&stream, "t", "chan_1");
  g_assert_no_errno (g_chmod (path, 0));
  if (g_access (path, R_OK) == 0)
    g_test_skip ("This user can read any file");
  else
    assert_kept (20, "*/t/chan_1*Permission denied*");
}

/* In the script, $HELPER is the real one. */
static void
use_helper_script (const char *body)
{
  g_autofree char *script = g_strconcat ("#!/bin/sh\n", body, "\n", NULL);
  g_autofree char *path = fp_test_path ("helper");
  g_autofree char *built = fp_find_program_file (FP_CTF_HELPER_NAME, "");

  fp_test_write ("helper", script, -1);
  g_assert_no_errno (g_chmod (path, 0700));
  fp_test_set_read_options ((FpReadOptions){ FP_DECODER_BABELTRACE });
  g_setenv ("HELPER", built, TRUE);
  g_setenv ("FLAMEPATH_CTF_HELPER", path, TRUE);
  g_test_queue_destroy ((GDestroyNotify)g_unsetenv, (gpointer) "FLAMEPATH_CTF_HELPER");
}

static void
test_missing_helper (void)
{
  g_autofree char *path = fp_test_path ("helper");

  write_sound_trace ("t");
  use_helper_script ("");
  g_assert_no_errno (g_remove (path));
  assert_refused ("t", "Cannot read */t: *helper*");
}

static void
test_helper_dies_at_once (void)
{
  write_sound_trace ("t");
  use_helper_script ("kill -TERM $$");
  assert_refused ("t", "Cannot read */t/metadata: the decoding process died (Terminated)*");
}

/* The first helper is cut off after a part of its answers. Its other streams must not suffer. */
static void
test_helper_dies_midway (void)
{
  const guint n_streams = 4, n_calls = 2000;

  fp_test_write_metadata ("t", &plain);
  for (guint cpu = 0; cpu < n_streams; cpu++)
    {
      FpTestStream stream = make_stream (cpu, n_calls);
      g_autofree char *name = g_strdup_printf ("chan_%u", cpu);
      fp_test_stream_save (&stream, "t", name);
    }
  use_helper_script (
      "mkdir \"$0.used\" || exec \"$HELPER\" \"$@\"\n"
      "exec python3 \"$FP_SOURCE_ROOT/tests/ctf/dying_helper.py\" 600000 \"$HELPER\" \"$@\"");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  guint n_whole = 0;
  g_assert_cmpuint (fp_test_count_warnings (
                        recording, "Cannot read */t/chan_? to its end: the decoding process died*"),
                    ==, 1);
  g_assert_cmpuint (recording->threads.len, ==, n_streams);
  for (guint i = 0; i < n_streams; i++)
    n_whole += recording->threads.data[i].data->lanes.data[0].steps.len == 4 * (gsize)n_calls;
  g_assert_cmpuint (n_whole, ==, n_streams - 1);
}

static gpointer
cancel_when_helper_runs (gpointer cancellable)
{
  g_autofree char *path = fp_test_path ("helper.started");
  g_autofree char *line = NULL;

  g_assert_true (g_file_get_contents (path, &line, NULL, NULL));
  g_cancellable_cancel (cancellable);
  return NULL;
}

/* The helper never answers, so only cancellation can end the load. */
static void
test_cancel (void)
{
  g_autofree char *path = fp_test_path ("t");
  g_autofree char *fifo = fp_test_path ("helper.started");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  const FpLoadOptions options = { (const char *const[]){ path, NULL } };

  write_sound_trace ("t");
  use_helper_script ("echo >\"$0.started\"; exec sleep 1000");
  g_assert_no_errno (mkfifo (fifo, 0600));

  GThread *thread = g_thread_new ("cancel", cancel_when_helper_runs, cancellable);
  g_assert_null (fp_load (&options, NULL, cancellable, &error));
  g_thread_join (thread);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  fp_test_assert_no_children ();
}

static void
run_with_babeltrace (gconstpointer test)
{
  fp_test_set_read_options ((FpReadOptions){ FP_DECODER_BABELTRACE });
  ((GTestFunc)test) ();
}

static void
run_directly (gconstpointer test)
{
  fp_test_set_read_options ((FpReadOptions){ FP_DECODER_DIRECT });
  ((GTestFunc)test) ();
}

static void
add_for_both_decoders (const char *path, GTestFunc test)
{
  g_autofree char *direct = g_strconcat (path, "/direct", NULL);
  g_autofree char *babeltrace = g_strconcat (path, "/babeltrace", NULL);

  g_test_add_data_func (direct, test, run_directly);
  g_test_add_data_func (babeltrace, test, run_with_babeltrace);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_both_decoders ("/ctf/metadata/broken", test_broken_metadata);
  add_for_both_decoders ("/ctf/metadata/empty", test_empty_metadata);
  add_for_both_decoders ("/ctf/metadata/alone", test_no_streams);
  add_for_both_decoders ("/ctf/stream/cut", test_cut_stream);
  add_for_both_decoders ("/ctf/stream/no-whole-packet", test_stream_without_a_whole_packet);
  add_for_both_decoders ("/ctf/stream/stray-file", test_stray_file);
  add_for_both_decoders ("/ctf/stream/unknown-event", test_unknown_event);
  add_for_both_decoders ("/ctf/stream/unreadable", test_unreadable_stream);
  g_test_add_func ("/ctf/helper/missing", test_missing_helper);
  g_test_add_func ("/ctf/helper/dies-at-once", test_helper_dies_at_once);
  g_test_add_func ("/ctf/helper/dies-midway", test_helper_dies_midway);
  g_test_add_func ("/ctf/helper/cancel", test_cancel);
  return g_test_run ();
}
