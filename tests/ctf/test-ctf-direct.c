/* What only the direct decoder does: damage, limits, ranges, and traces of any shape. */
#include "base/fp-memory.h"
#include "fp-test-trace.h"
#include "readers/ctf/direct/fp-ctf-trace.h"
#include "readers/ctf/fp-ctf-decoder.h"

#include <sys/resource.h>
#include <unistd.h>

static const FpTestTraceOptions plain = { 0 };

/* Packet i has `n_calls` calls, 10 ns apart, from 100 + 10 * i * n_calls on. */
static FpTestStream
make_stream (guint cpu, guint n_packets, guint n_calls)
{
  FpTestStream stream = fp_test_stream_new (&plain, cpu);

  stream.tid = 10 + cpu;
  for (guint64 i = 0; i < n_packets; i++)
    fp_test_stream_add_calls (&stream, 100 + 10 * i * n_calls, 10, n_calls);
  return stream;
}

static void
save (FpTestStream *stream)
{
  fp_test_write_metadata ("t", &plain);
  fp_test_stream_save (stream, "t", "chan_0");
}

static void
test_damage_in_the_middle (gconstpointer offset)
{
  FpTestStream stream = make_stream (0, 4, 5);

  memset (stream.bytes->data + stream.bytes->len / 4 + GPOINTER_TO_UINT (offset), 0xee, 60);
  save (&stream);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  const FpCapture *capture = recording->hosts.data[0].capture;
  g_assert_cmpuint (recording->n_events, ==, 30);
  g_assert_cmpuint (fp_test_count_warnings (recording, "*at byte 502*"), ==, 1);
  g_assert_cmpuint (capture->losses.len, ==, 1);
  g_assert_cmpint (capture->losses.data[0].range.from, ==, 149);
  g_assert_cmpint (capture->losses.data[0].range.to, ==, 199);
}

/* Three threads call 0x1000 and in it 0x2000, an event each 10 ns, and hop at random among five
 * CPUs. So a thread often leaves a stream and comes back with nothing in between. */
static void
test_migrating_threads (void)
{
  enum
  {
    N_THREADS = 3,
    N_CPUS = 5,
    N_EVENTS = 40000
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  FpTestStream streams[N_CPUS];
  guint cpus[N_THREADS] = { 0, 1, 2 };

  for (guint cpu = 0; cpu < N_CPUS; cpu++)
    {
      streams[cpu] = fp_test_stream_new (&plain, cpu);
      fp_test_stream_begin_packet (&streams[cpu], 1);
    }
  for (guint64 i = 0; i < N_EVENTS; i++)
    for (guint thread = 0; thread < N_THREADS; thread++)
      {
        if (g_rand_int_range (random, 0, 50) == 0)
          cpus[thread] = g_rand_int_range (random, 0, N_CPUS);
        streams[cpus[thread]].tid = 10 + thread;
        fp_test_stream_add_event (&streams[cpus[thread]], i % 4 < 2 ? FP_TEST_ENTRY : FP_TEST_EXIT,
                                  100 + 10 * i + thread,
                                  i % 4 == 1 || i % 4 == 2 ? 0x2000 : 0x1000);
      }
  fp_test_write_metadata ("t", &plain);
  for (guint cpu = 0; cpu < N_CPUS; cpu++)
    {
      g_autofree char *name = g_strdup_printf ("chan_%u", cpu);

      fp_test_stream_end_packet (&streams[cpu], 100 + 10 * N_EVENTS);
      fp_test_stream_save (&streams[cpu], "t", name);
    }

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, (guint64)N_THREADS * N_EVENTS);
  g_assert_cmpint (recording->range.to, ==, 100 + 10 * (N_EVENTS - 1) + N_THREADS - 1);
  g_assert_cmpuint (recording->threads.len, ==, N_THREADS);
  for (guint thread = 0; thread < N_THREADS; thread++)
    {
      const FpThread *data = recording->threads.data[thread].data;
      const FpLane *lane = data->lanes.data;

      g_assert_cmpuint (lane->steps.len, ==, N_EVENTS);
      for (gint64 i = 0; i < N_EVENTS; i++)
        {
          g_assert_cmpint (lane->times.data[i], ==, 100 + 10 * i + data->tid - 10);
          g_assert_cmpint (lane->steps.data[i].kind, ==, i % 4 < 2 ? FP_STEP_ENTRY : FP_STEP_EXIT);
        }
    }
}

/* One of four packets claims to be of another stream that the trace declares. */
static void
test_damaged_stream_id (gconstpointer packet)
{
  FpTestStream stream = make_stream (0, 4, 5);

  stream.bytes->data[502 * GPOINTER_TO_UINT (packet) + 4] = 1;
  fp_test_write_metadata (
      "t", &(FpTestTraceOptions){
               .declarations
               = "stream { id = 1; event.header := struct { u32 id; stamp timestamp; };\n"
                 "packet.context := struct { stamp timestamp_begin; stamp timestamp_end;\n"
                 "u64 content_size; u64 packet_size; u64 events_discarded; u32 cpu_id; }; };\n" });
  fp_test_stream_save (&stream, "t", "chan_0");

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_autofree char *warning
      = g_strdup_printf ("*damaged at byte %u.*", 502 * GPOINTER_TO_UINT (packet));
  g_assert_cmpuint (recording->n_events, ==, 30);
  g_assert_cmpuint (fp_test_count_warnings (recording, warning), ==, 1);
}

/* One byte of a time in the second of four packets. */
static void
test_damaged_time (gconstpointer offset)
{
  FpTestStream stream = make_stream (0, 4, 5);

  stream.bytes->data[502 + GPOINTER_TO_UINT (offset)] = 0x80;
  save (&stream);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 30);
  g_assert_cmpint (recording->range.to, ==, 291);
  g_assert_cmpuint (fp_test_count_warnings (recording, "*at byte 502*"), ==, 1);
}

static void
test_shrinking_file (void)
{
  g_autofree char *folder = fp_test_path ("t");
  g_autofree char *path = fp_test_path ("t/chan_0");
  FpTestStream written = make_stream (0, 4, 5);
  FpReadContext context = { 0 };
  FpRange range = FP_CTF_NO_RANGE;

  save (&written);

  g_autoptr (FpCtfDecoder) decoder
      = fp_ctf_decoder_open (&context, (const char *const[]){ folder, NULL }, FALSE);
  FpCtfStream *stream = decoder->streams->pdata[0];
  g_assert_no_errno (truncate (path, 2 * 502 + 100));
  while (stream->read_batch (stream))
    fp_ctf_widen_to_events (&range, stream->records, stream->end);
  g_assert_cmpint (range.to, ==, 191);
  g_assert_true (g_pattern_match_simple ("*changed while it was read*2 packets*", stream->problem));
}

/* Each packet is several slices. */
static void
test_one_big_stream (void)
{
  FpTestStream stream = make_stream (0, 6, 5000);

  save (&stream);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  const FpLane *lane = recording->threads.data[0].data->lanes.data;
  g_assert_cmpuint (lane->times.len, ==, 60000);
  for (gsize i = 0; i < lane->times.len; i++)
    g_assert_cmpint (lane->times.data[i], ==, 100 + i / 2 * 10 + i % 2);
}

static void
test_more_streams_than_descriptors (void)
{
  struct rlimit limit;

  fp_test_write_metadata ("t", &plain);
  for (guint cpu = 0; cpu < 1000; cpu++)
    {
      FpTestStream stream = make_stream (cpu, 2, 3);
      g_autofree char *name = g_strdup_printf ("chan_%u", cpu);
      fp_test_stream_save (&stream, "t", name);
    }
  g_assert_no_errno (getrlimit (RLIMIT_NOFILE, &limit));
  g_assert_no_errno (
      setrlimit (RLIMIT_NOFILE, &(struct rlimit){ MIN (500, limit.rlim_max), limit.rlim_max }));

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_no_errno (setrlimit (RLIMIT_NOFILE, &limit));
  g_assert_cmpuint (recording->n_events, ==, 12000);
}

static void
test_range (gconstpointer decoder)
{
  FpTestStream stream = make_stream (0, 10, 5);
  FpReadOptions options = { GPOINTER_TO_INT (decoder), .from = { FP_BOUND_FROM_START, 120 },
                            .to = { FP_BOUND_ABSOLUTE, 330 } };
  g_autofree char *folder = fp_test_path ("t");
  g_autoptr (GError) error = NULL;
  FpSurvey survey;

  save (&stream);
  fp_test_set_read_options (options);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 22);
  g_assert_cmpint (recording->range.from, ==, 220);
  g_assert_cmpint (recording->range.to, ==, 330);
  g_assert_cmpuint (fp_test_count_warnings (recording, "*partial*"), ==, 1);
  g_assert_cmpint (recording->hosts.data[0].capture->decoders, ==, options.decoder);

  g_assert_true (
      fp_load_survey (&(FpLoadOptions){ (const char *const[]){ folder, NULL }, .read = options },
                      &survey, NULL, NULL));
  g_assert_cmpuint (survey.n_bytes, ==, 5020);
  g_assert_cmpint (survey.range.from, ==, 100);
  g_assert_cmpint (survey.range.to, ==, 591);

  fp_test_set_read_options (
      (FpReadOptions){ options.decoder, .from = { FP_BOUND_ABSOLUTE, 1000 } });
  g_assert_null (fp_test_try_load ("t", &error));
  g_assert_error (error, FP_ERROR, FP_ERROR_INPUT);
}

static void
test_damage_outside_the_range (void)
{
  FpTestStream stream = make_stream (0, 4, 5);

  memset (stream.bytes->data + 100, 0xee, 60);
  save (&stream);
  fp_test_set_read_options ((FpReadOptions){ .from = { FP_BOUND_ABSOLUTE, 200 } });

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 20);
  g_assert_cmpuint (fp_test_count_warnings (recording, "Cannot read*"), ==, 1);
}

static void
test_uncovered_metadata (void)
{
  const FpTestTraceOptions options
      = { .declarations = "event { name = big; id = 9; stream_id = 0; fields := struct { integer { "
                          "size = 8; align = 8192; } a; }; };" };
  FpTestStream stream = make_stream (0, 1, 5);

  save (&stream);
  fp_test_write_metadata ("t", &options);

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 10);
  g_assert_cmpint (recording->hosts.data[0].capture->decoders, ==, FP_DECODER_BABELTRACE);
}

static void
test_uncovered_event (void)
{
  const guint n_sequences = 250;
  g_autoptr (GString) text
      = g_string_new ("event { name = wide; id = 9; stream_id = 0; fields := struct {");
  FpTestStream stream = make_stream (0, 1, 5);

  fp_test_stream_begin_packet (&stream, 200);
  fp_test_stream_add_header (&stream, 9, 201);
  for (guint i = 0; i < n_sequences; i++)
    {
      g_string_append_printf (text, " u8 n%u; u8 a%u[n%u];", i, i, i);
      fp_test_stream_add_integer (&stream, 0, 1);
    }
  fp_test_stream_end_packet (&stream, 202);
  save (&stream);
  fp_test_write_metadata (
      "t", &(FpTestTraceOptions){ .declarations = g_string_append (text, " }; };")->str });

  g_autoptr (FpRecording) recording = fp_test_load ("t");
  g_assert_cmpuint (recording->n_events, ==, 11);
  g_assert_cmpint (recording->hosts.data[0].capture->decoders, ==, FP_DECODER_BABELTRACE);
}

static void
assert_refused (const char *metadata, const char *glob)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fp_ctf_trace_new (metadata, strlen (metadata), &error));
  g_test_message ("%s", error->message);
  g_assert_true (g_pattern_match_simple (glob, error->message));
}

static void
test_metadata_errors (void)
{
  g_autoptr (GString) nested = g_string_new ("\n");
  g_autoptr (GString) doubled = g_string_new ("struct s0 { string a; };\n");
  g_autoptr (GString) json = g_string_new ("\x1e");

  for (guint i = 0; i < 100000; i++)
    {
      g_string_append (nested, "struct {");
      g_string_append_c (json, '[');
    }
  for (guint i = 0; i < 30; i++)
    g_string_append_printf (doubled, "struct s%u { struct s%u a, b; };\n", i + 1, i);
  assert_refused (nested->str, "line 2: *more than 32 deep");
  assert_refused (doubled->str, "line 14: *more than 16384 fields");
  g_string_truncate (doubled, strstr (doubled->str, "struct s13 ") - doubled->str);
  g_string_append (doubled, "trace { byte_order = le; };");
  for (guint i = 0; i < 2000; i++)
    g_string_append_printf (doubled, "event { id = %u; fields := struct s12; };", i);
  assert_refused (doubled->str, "*fields in all");
  assert_refused (json->str, "fragment 1, from line 1: *more than 32 deep");
  assert_refused ("trace {\r\n byte_order = le;\r\n packet.header := struct { u8 a; }; };",
                  "line 3: *“u8”*");
  assert_refused ("\x1e{\"type\":\"preamble\",\"version\":2}\n\x1e{\"type\":",
                  "fragment 2, from line 2: *JSON*");
}

static void
test_available_memory (void)
{
  g_autofree char *root = fp_test_path ("");

  fp_test_write ("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n", -1);
  g_assert_cmpuint (fp_memory_get_available (root), ==, 8192000);
  fp_test_write ("proc/self/cgroup", "0::/outer/inner\n", -1);
  fp_test_write ("sys/fs/cgroup/outer/inner/memory.max", "max\n", -1);
  fp_test_write ("sys/fs/cgroup/outer/memory.max", "5000000\n", -1);
  fp_test_write ("sys/fs/cgroup/outer/memory.stat", "anon 1000000\nfile 3900000\n", -1);
  g_assert_cmpuint (fp_memory_get_available (root), ==, 4000000);
}

/* The window and `record` tell this failure from every other by its code. */
static void
test_memory_runs_out (void)
{
  g_autofree char *status = NULL;
  struct rlimit limit;
  FpMemoryGuard guard;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  g_assert_no_errno (getrlimit (RLIMIT_DATA, &limit));

  const rlim_t used
      = g_ascii_strtoull (strstr (status, "VmData:") + strlen ("VmData:"), NULL, 10) * 1024;
  fp_memory_guard_init (&guard, NULL);
  g_assert_no_errno (
      setrlimit (RLIMIT_DATA, &(struct rlimit){ used + (32 << 20), limit.rlim_max }));

  const gboolean fits = fp_memory_guard_check (&guard, 1 << 30);
  g_assert_no_errno (setrlimit (RLIMIT_DATA, &limit));
  g_assert_false (fits);
  g_assert_error (guard.error, FP_MEMORY_ERROR, FP_MEMORY_ERROR_TOO_LARGE);
  g_error_free (guard.error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/ctf/direct/damage/header", GUINT_TO_POINTER (0),
                        test_damage_in_the_middle);
  g_test_add_data_func ("/ctf/direct/damage/events", GUINT_TO_POINTER (100),
                        test_damage_in_the_middle);
  /* A packet's header has 52 bytes and an event 45. */
  g_test_add_data_func ("/ctf/direct/damage/packet-time", GUINT_TO_POINTER (8 + 6),
                        test_damaged_time);
  g_test_add_data_func ("/ctf/direct/damage/first-time", GUINT_TO_POINTER (52 + 4 + 6),
                        test_damaged_time);
  g_test_add_data_func ("/ctf/direct/damage/later-time", GUINT_TO_POINTER (52 + 3 * 45 + 4 + 6),
                        test_damaged_time);
  g_test_add_data_func ("/ctf/direct/damage/time-overflow", GUINT_TO_POINTER (52 + 3 * 45 + 4 + 7),
                        test_damaged_time);
  g_test_add_data_func ("/ctf/direct/damage/first-stream-id", GUINT_TO_POINTER (0),
                        test_damaged_stream_id);
  g_test_add_data_func ("/ctf/direct/damage/second-stream-id", GUINT_TO_POINTER (1),
                        test_damaged_stream_id);
  g_test_add_func ("/ctf/direct/shrinking-file", test_shrinking_file);
  g_test_add_func ("/ctf/direct/migrating-threads", test_migrating_threads);
  g_test_add_func ("/ctf/direct/one-big-stream", test_one_big_stream);
  g_test_add_func ("/ctf/direct/many-streams", test_more_streams_than_descriptors);
  g_test_add_data_func ("/ctf/range/direct", GINT_TO_POINTER (FP_DECODER_DIRECT), test_range);
  g_test_add_data_func ("/ctf/range/babeltrace", GINT_TO_POINTER (FP_DECODER_BABELTRACE),
                        test_range);
  g_test_add_func ("/ctf/range/damage-outside-the-range", test_damage_outside_the_range);
  g_test_add_func ("/ctf/direct/uncovered", test_uncovered_metadata);
  g_test_add_func ("/ctf/direct/uncovered-event", test_uncovered_event);
  g_test_add_func ("/ctf/direct/metadata-errors", test_metadata_errors);
  g_test_add_func ("/ctf/memory/available", test_available_memory);
  g_test_add_func ("/ctf/memory/runs-out", test_memory_runs_out);
  return g_test_run ();
}
