/* What fp-ctf-merge.c and fp-ctf-merge-gaps.c share. */
#pragma once

#include "base/fp-index.h"
#include "readers/ctf/fp-ctf-merge.h"

/* A place in one buffer of the tracer. Several streams may hold parts of it, in turn. */
typedef struct
{
  FpTime time; /* of `record`, on the host's clock */
  const FpCtfRecord *record;
  guint n_calls_taken; /* of `record`, if it is a run; `time` is then the next call's */
  FpCtfStream *stream;
  FpTime shift; /* from the stream's clock to the host's */
  guint32 cpu;
  FpTime last_event_time;
  FpTime repeats_until; /* events up to here were in an earlier snapshot */
  FpRange
      loss; /* the kernel's latest, until its gap is reported; otherwise it ends at FP_TIME_MAX */
  FpCtfStream **next_parts;
  guint n_next_parts;
} FpCtfMergeCursor;

struct FpCtfMerge
{
  FpBuilder *builder;
  FpCtfMergeOptions options;
  FpRange kept; /* the builder's */
  gsize n_bytes_since_trim;
  GPtrArray *streams;           /* those with records, by id and then by time */
  const FpCtfStream *reference; /* whose clock offset is the host's */
  FpCtfMergeCursor *cursors;
  FpCtfMergeCursor **heap; /* the earliest first */
  guint n_cursors;
  FpCtfGapFunc gap_func;

  /* Before this time there are only calls, and each thread's are in one run. */
  FpTime horizon;
  FpIndex cursor_by_tid; /* that was at the earliest run of a thread; it may have moved on */

  guint64 n_events;
  guint64 n_kept_events;
  FpTime first;
  FpTime now;
  guint64 n_steps_back;
  const FpCtfStream *first_to_step_back;
};

/* A damaged trace can hold any time, so this wraps rather than overflows. */
static inline FpTime
fp_ctf_add_times (FpTime a, FpTime b)
{
  return (FpTime)((guint64)a + (guint64)b);
}

/* fp-ctf-merge-gaps.c */
void fp_ctf_merge_take_loss (FpCtfMerge *self, FpCtfMergeCursor *cursor);
void fp_ctf_merge_report_gap (const FpCtfMerge *self, FpCtfMergeCursor *cursor, gpointer user_data);
void fp_ctf_merge_report_cut (const FpCtfMerge *self,
                              const FpCtfMergeCursor *cursor,
                              gpointer user_data);
void fp_ctf_merge_report_wrapped_buffers (const FpCtfMerge *self, gpointer user_data);
