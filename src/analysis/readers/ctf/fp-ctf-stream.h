/* What every decoder offers the merge: one stream of a trace, a batch of records at a time. */
#pragma once

#include "model/fp-capture.h"
#include "readers/ctf/fp-ctf-record.h"

struct FpCtfStream
{
  /* Replaces `records` and `end` with the next batch, which is not empty, and advances the load's
   * progress. Returns FALSE at the end, or on cancellation. */
  gboolean (*read_batch) (FpCtfStream *stream);
  const FpCtfRecord *records;
  const FpCtfRecord *end;
  GPtrArray *classes; /* of FpCtfEventClass, for every record so far; others may be NULL */
  char *problem;      /* a translated sentence on what could not be read, or NULL */

  /* Set before the first batch, on the stream's clock. A decoder may leave out what is outside. */
  FpRange wanted;

  gboolean may_pack_calls; /* into records of FP_CTF_CALL_RUN; likewise set before */

  gboolean is_cut_short; /* the tracer went on after the last record that can be read */
  FpDecoder decoder;
  gint64 first_sequence; /* the number of its first packet, or -1 where unknown */

  char *path;     /* of its first file */
  char *trace_id; /* the same in every rotation chunk and snapshot of one trace */
  char *id;       /* likewise, and unique among traces: streams that share it are parts of one */
  gboolean may_repeat; /* it joins several folders, which may hold the same events */
  char *host;          /* or NULL */
  char *boot_id;       /* the clock's UUID, or NULL */
  gboolean is_kernel;
  guint linux_version; /* see fp_linux_parse_release() */
  char *machine;       /* as `uname -m` prints it, or NULL */
  gboolean has_clock;
  FpTime clock_offset; /* the time of the clock's zero, which each record's time includes */
  gint64 pid;          /* for a per-process trace, or -1 */
  char *process_name;  /* likewise, or NULL */
};

static inline void
fp_ctf_stream_clear (FpCtfStream *stream)
{
  g_ptr_array_unref (stream->classes);
  g_free (stream->problem);
  g_free (stream->path);
  g_free (stream->trace_id);
  g_free (stream->id);
  g_free (stream->machine);
  g_free (stream->host);
  g_free (stream->boot_id);
  g_free (stream->process_name);
}
