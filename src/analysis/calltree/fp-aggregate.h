/* The one aggregator behind every flame graph. */
#pragma once

#include "calltree/fp-call-tree.h"

/* The root frame above the stacks. */
typedef enum
{
  FP_GROUP_NONE,
  FP_GROUP_PROCESS,
  FP_GROUP_THREAD
} FpGrouping;

/* A stretch of one thread. Unless `state` is a running one, its stacks end in a leaf for the state.
 */
typedef struct
{
  FpRange range;
  FpThreadId thread;
  FpState state : 8;
  guint is_guess : 1; /* a critical path may be wrong to have it */
} FpSpan;

typedef struct
{
  FpRange range; /* calls are clipped to it; FP_RANGE_ALL for everything */
  FpGrouping grouping;

  /* NULL for all threads. */
  const FpThreadId *threads;
  gsize n_threads;

  /* If set, they replace `threads`, and only time inside them has weight: all of it, even where the
   * stack is empty. Counts and statistics stay those of whole calls. Each thread's spans are in
   * order of time and do not overlap. */
  const FpSpan *spans;
  gsize n_spans;

  /* Leaves out the statistics of calls, which take most of the time and which no picture needs. */
  gboolean costs_only;
} FpTreeQuery;

FpCallTree *fp_aggregate (FpRecording *recording,
                          const FpTreeQuery *query,
                          GCancellable *cancellable,
                          GError **error);
