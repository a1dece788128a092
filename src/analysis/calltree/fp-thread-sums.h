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

typedef struct
{
  const FpRecording *recording;
  FpThreadId thread;
  GCancellable *cancellable;

  FpTally tally;
  FP_COLUMN (FpStackKey) keys;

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

/* The first index whose time, once corrected, is `time` or later. */
gsize fp_times_find_from (const FpTime *times, gsize n, const FpClock *clock, FpTime time);

/* Time, time by state and counters, for the part of `lane` in `span`. */
void fp_thread_sums_add_time (FpThreadSums *sums,
                              const FpLane *lane,
                              const FpSpan *span,
                              gboolean weigh_empty_stack);
void fp_thread_sums_add_samples (FpThreadSums *sums, const FpSpan *span);

/* Counts and statistics of the calls that touch `range`, clipped to it. */
void fp_thread_sums_add_calls (FpThreadSums *sums, const FpLane *lane, FpRange range);
