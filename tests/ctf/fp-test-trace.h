/* Writes small CTF traces, and loads them. */
#pragma once

#include "load/fp-load.h"

typedef struct
{
  const char *host;   /* "box" if NULL */
  const char *domain; /* "ust" if NULL */
  guint id;           /* makes the trace's UUID */
  guint boot;         /* makes the clock's */
  gint64 clock_offset;
  const char *environment;  /* further entries */
  const char *declarations; /* further events */
  gboolean lacks_contexts;
  gboolean lacks_clock;
  gboolean has_metadata_packet; /* as LTTng writes it */
} FpTestTraceOptions;

enum
{
  FP_TEST_ENTRY,
  FP_TEST_EXIT,
  FP_TEST_OTHER,
  FP_TEST_FIRST_FREE_ID
};

/* A stream file in the making. Its thread is 7, of process 7, until these fields are changed. */
typedef struct
{
  const FpTestTraceOptions *options;
  GByteArray *bytes;
  guint packet_start;
  guint32 cpu;
  guint32 tid;
  const char *procname;
  guint64 n_discarded; /* so far, as of the next packet's end */
} FpTestStream;

/* Each test has its own folder. Writing makes the folders on the way. */
char *fp_test_path (const char *relative);
void fp_test_write (const char *relative, const void *bytes, gssize length);
void fp_test_write_metadata (const char *folder, const FpTestTraceOptions *options);

FpTestStream fp_test_stream_new (const FpTestTraceOptions *options, guint32 cpu);
void fp_test_stream_begin_packet (FpTestStream *stream, guint64 time);
void fp_test_stream_end_packet (FpTestStream *stream, guint64 time);
void fp_test_stream_add_header (FpTestStream *stream, guint32 id, guint64 time);
void fp_test_stream_add_integer (FpTestStream *stream, guint64 value, guint n_bytes);
void fp_test_stream_add_event (FpTestStream *stream, guint32 id, guint64 time, guint64 address);

/* A packet of `n_calls` calls to 0x1000, which each last 1 ns and begin `period` apart. */
void fp_test_stream_add_calls (FpTestStream *stream, guint64 first, guint64 period, guint n_calls);

/* Also frees the stream's bytes. */
void fp_test_stream_save (FpTestStream *stream, const char *folder, const char *name);

/* For the loads that follow in this test. */
void fp_test_set_read_options (FpReadOptions options);

/* `path` is absolute, or relative to the test's folder. */
FpRecording *fp_test_try_load (const char *path, GError **error);
FpRecording *fp_test_load (const char *path);

/* How many warnings match the glob. */
guint fp_test_count_warnings (const FpRecording *recording, const char *glob);

void fp_test_assert_no_children (void);
