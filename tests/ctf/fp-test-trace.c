#include "fp-test-trace.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

/* After the magic number and the stream class: begin, end, content size, size, discards, CPU. */
#define PACKET_END_OFFSET 16

/* G_TEST_OPTION_ISOLATE_DIRS would do this, but it leaks. */
static char *test_folder;

static FpReadOptions read_options;

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  return remove (path);
}

static void
remove_test_folder (gpointer unused)
{
  g_assert_no_errno (nftw (test_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
  g_clear_pointer (&test_folder, g_free);
}

char *
fp_test_path (const char *relative)
{
  if (test_folder == NULL)
    {
      test_folder = g_dir_make_tmp ("flamepath-test-XXXXXX", NULL);
      g_assert_nonnull (test_folder);
      g_test_queue_destroy (remove_test_folder, NULL);
    }
  return g_build_filename (test_folder, relative, NULL);
}

void
fp_test_write (const char *relative, const void *bytes, gssize length)
{
  g_autofree char *path = fp_test_path (relative);
  g_autofree char *parent = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));
  g_assert_true (
      g_file_set_contents_full (path, bytes, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

static void
put_integer (guint8 *bytes, guint64 value, guint n_bytes)
{
  for (guint i = 0; i < n_bytes; i++)
    bytes[i] = value >> (8 * i);
}

static void
wrap_in_packet (GString *text, guint id)
{
  guint8 header[37] = { [35] = 1, [36] = 8 };
  const guint n_bits = 8 * (sizeof header + text->len);

  put_integer (header, 0x75d11d57, 4);
  put_integer (header + 4, GUINT32_SWAP_LE_BE (id), 4);
  put_integer (header + 24, n_bits, 4);
  put_integer (header + 28, n_bits, 4);
  g_string_prepend_len (text, (const char *)header, sizeof header);
}

void
fp_test_write_metadata (const char *folder, const FpTestTraceOptions *options)
{
  g_autofree char *path = g_build_filename (folder, "metadata", NULL);
  g_autoptr (GString) text = g_string_new ("/* CTF 1.8 */\n");

  for (guint bits = 8; bits <= 64; bits *= 2)
    g_string_append_printf (text, "typealias integer { size = %u; align = 8; } := u%u;\n", bits,
                            bits);
  g_string_append_printf (text,
                          "trace { major = 1; minor = 8; byte_order = le;\n"
                          "  uuid = \"%08x-0000-0000-0000-000000000000\";\n"
                          "  packet.header := struct { u32 magic; u32 stream_id; }; };\n"
                          "env { hostname = \"%s\"; domain = \"%s\"; tracer_name = \"%s\";\n"
                          "  tracer_major = 2; tracer_minor = 13; %s };\n",
                          options->id, options->host != NULL ? options->host : "box",
                          options->domain != NULL ? options->domain : "ust",
                          options->lacks_clock ? "test" : "lttng-ust",
                          options->environment != NULL ? options->environment : "");
  if (options->lacks_clock)
    g_string_append (text, "stream { id = 0; event.header := struct { u32 id; u64 a; };\n"
                           "  packet.context := struct { u64 b; u64 c;");
  else
    g_string_append_printf (
        text,
        "clock { name = monotonic; uuid = \"%08x-0000-0000-0000-000000000001\";\n"
        "  freq = 1000000000; offset = %" G_GINT64_FORMAT "; };\n"
        "typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := stamp;\n"
        "stream { id = 0; event.header := struct { u32 id; stamp timestamp; };\n"
        "  packet.context := struct { stamp timestamp_begin; stamp timestamp_end;",
        options->boot, options->clock_offset);
  g_string_append (text,
                   " u64 content_size; u64 packet_size; u64 events_discarded; u32 cpu_id; };\n");
  if (!options->lacks_contexts)
    g_string_append (text,
                     "  event.context := struct { u32 _vpid; u32 _vtid;\n"
                     "    integer { size = 8; align = 8; encoding = UTF8; } _procname[17]; };\n");
  g_string_append (text, "};\n");

  const char *const names[]
      = { "lttng_ust_cyg_profile:func_entry", "lttng_ust_cyg_profile:func_exit", "app:other" };
  for (guint id = 0; id < G_N_ELEMENTS (names); id++)
    g_string_append_printf (
        text,
        "event { name = \"%s\"; id = %u; stream_id = 0; fields := struct { u64 _addr; }; };\n",
        names[id], id);
  if (options->declarations != NULL)
    g_string_append (text, options->declarations);
  if (options->has_metadata_packet)
    wrap_in_packet (text, options->id);
  fp_test_write (path, text->str, (gssize)text->len);
}

FpTestStream
fp_test_stream_new (const FpTestTraceOptions *options, guint32 cpu)
{
  return (FpTestStream){ options, g_byte_array_new (), .cpu = cpu, .tid = 7, .procname = "worker" };
}

void
fp_test_stream_add_integer (FpTestStream *stream, guint64 value, guint n_bytes)
{
  guint8 bytes[8];

  put_integer (bytes, value, n_bytes);
  g_byte_array_append (stream->bytes, bytes, n_bytes);
}

void
fp_test_stream_begin_packet (FpTestStream *stream, guint64 time)
{
  stream->packet_start = stream->bytes->len;
  fp_test_stream_add_integer (stream, 0xc1fc1fc1, 4);
  fp_test_stream_add_integer (stream, 0, 4);
  fp_test_stream_add_integer (stream, time, 8);
  for (guint i = 0; i < 4; i++)
    fp_test_stream_add_integer (stream, 0, 8);
  fp_test_stream_add_integer (stream, stream->cpu, 4);
}

void
fp_test_stream_end_packet (FpTestStream *stream, guint64 time)
{
  const guint64 n_bits = 8 * (guint64)(stream->bytes->len - stream->packet_start);
  const guint64 values[] = { time, n_bits, n_bits, stream->n_discarded };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    put_integer (stream->bytes->data + stream->packet_start + PACKET_END_OFFSET + 8 * i, values[i],
                 8);
}

void
fp_test_stream_add_header (FpTestStream *stream, guint32 id, guint64 time)
{
  char procname[17] = "";

  fp_test_stream_add_integer (stream, id, 4);
  fp_test_stream_add_integer (stream, time, 8);
  if (stream->options->lacks_contexts)
    return;
  fp_test_stream_add_integer (stream, 7, 4);
  fp_test_stream_add_integer (stream, stream->tid, 4);
  g_strlcpy (procname, stream->procname, sizeof procname);
  g_byte_array_append (stream->bytes, (const guint8 *)procname, sizeof procname);
}

void
fp_test_stream_add_event (FpTestStream *stream, guint32 id, guint64 time, guint64 address)
{
  fp_test_stream_add_header (stream, id, time);
  fp_test_stream_add_integer (stream, address, 8);
}

void
fp_test_stream_add_calls (FpTestStream *stream, guint64 first, guint64 period, guint n_calls)
{
  fp_test_stream_begin_packet (stream, first - 1);
  for (guint i = 0; i < n_calls; i++)
    {
      fp_test_stream_add_event (stream, FP_TEST_ENTRY, first + i * period, 0x1000);
      fp_test_stream_add_event (stream, FP_TEST_EXIT, first + i * period + 1, 0x1000);
    }
  fp_test_stream_end_packet (stream, first + n_calls * period - 1);
}

void
fp_test_stream_save (FpTestStream *stream, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  fp_test_write (path, stream->bytes->data, stream->bytes->len);
  g_clear_pointer (&stream->bytes, g_byte_array_unref);
}

void
fp_test_assert_no_children (void)
{
  g_assert_cmpint (waitpid (-1, NULL, WNOHANG), ==, -1);
  g_assert_cmpint (errno, ==, ECHILD);
}

static void
reset_read_options (gpointer unused)
{
  read_options = (FpReadOptions){ 0 };
}

void
fp_test_set_read_options (FpReadOptions options)
{
  read_options = options;
  g_test_queue_destroy (reset_read_options, NULL);
}

FpRecording *
fp_test_try_load (const char *path, GError **error)
{
  g_autofree char *absolute = g_path_is_absolute (path) ? g_strdup (path) : fp_test_path (path);
  const FpLoadOptions options = { (const char *const[]){ absolute, NULL }, .read = read_options };
  FpProgress progress = { 0 };
  FpRecording *recording = fp_load (&options, &progress, NULL, error);

  fp_test_assert_no_children ();
  if (recording != NULL)
    g_assert_cmpfloat (fp_progress_get_fraction (&progress), ==, 1);
  return recording;
}

FpRecording *
fp_test_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  FpRecording *recording = fp_test_try_load (path, &error);

  g_assert_no_error (error);
  return recording;
}

guint
fp_test_count_warnings (const FpRecording *recording, const char *glob)
{
  guint count = 0;

  for (guint i = 0; i < recording->warnings->len; i++)
    {
      g_test_message ("warning: %s", (const char *)recording->warnings->pdata[i]);
      count += g_pattern_match_simple (glob, recording->warnings->pdata[i]);
    }
  return count;
}
