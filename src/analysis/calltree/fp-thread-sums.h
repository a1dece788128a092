/* What one thread's stacks did in a query, summed by stack. Threads are summed in parallel, and
 * then merged into a tree. */
#pragma once

#include "base/fp-index.h"
#include "calltree/fp-aggregate.h"
#include "calltree/fp-tally.h"

/* What a row stands for. */
typedef struct
{
  FpStackId stack;
  guint32 leaf_state; /* an FpState below the stack, or FP_NONE */
} FpStackKey;

/* An FpStatistic of one thread, cut down to what each call touches. */
typedef struct
{
  unsigned __int128 sum_of_squares;
  gint64 sum;
  gint64 min;
  gint64 max;
} __attribute__ ((packed, aligned (8))) FpRunningSums;

/* Indexed by FP_CALL_DURATION and FP_CALL_SELF. The replay's speed is that of fetching these. */
typedef struct
{
  guint64 count;
  FpRunningSums sums[2];
  FpRange min_calls[2];
  FpRange max_calls[2];
} FpCallSums;

typedef struct
{
  const FpRecording *recording;
  FpThreadId thread;
  GCancellable *cancellable;
  gboolean costs_only;
  guint32 calls_type;
  /* `time`, if the calls' self times give it and so spare a second walk; otherwise FP_NONE. */
  guint32 self_time_type;

  FpTally tally;
  FP_COLUMN (FpStackKey) keys;
  FP_COLUMN (FpCallSums) calls; /* for a thread with recorded calls, unless `costs_only` */

  /* Only while summing. `row_by_stack` is lent, all FP_NONE, for it is as long as the trie. */
  guint32 *row_by_stack;
  FpIndex row_by_leaf;
} FpThreadSums;

guint32 fp_thread_sums_add_row (FpThreadSums *sums, FpStackKey key);

static inline guint32
fp_thread_sums_get_row (FpThreadSums *sums, FpStackId stack)
{
  if (G_UNLIKELY (sums->row_by_stack[stack] == FP_NONE))
    sums->row_by_stack[stack] = fp_thread_sums_add_row (sums, (FpStackKey){ stack, FP_NONE });
  return sums->row_by_stack[stack];
}

/* Time, time by state and counters, for the part of `lane` in `span`. */
void fp_thread_sums_add_time (FpThreadSums *sums,
                              const FpLane *lane,
                              const FpSpan *span,
                              gboolean weigh_empty_stack);
void fp_thread_sums_add_samples (FpThreadSums *sums, const FpSpan *span);

/* Counts and statistics of the calls that touch `range`, clipped to it. */
void fp_thread_sums_add_calls (FpThreadSums *sums, const FpLane *lane, FpRange range);

/* Adds one row's calls to a row of `tally`. */
void
fp_thread_sums_merge_calls (const FpThreadSums *sums, gsize row, FpTally *tally, gsize tally_row);
