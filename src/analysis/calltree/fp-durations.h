/* The single calls of one function, by their duration. They are those that its statistics count. */
#pragma once

#include "calltree/fp-aggregate.h"

#define FP_MAX_DURATION_BINS 48

/* Bin i holds the durations from edges[i] to before edges[i + 1]. */
typedef struct
{
  guint n_bins;
  gboolean is_logarithmic;
  gint64 edges[FP_MAX_DURATION_BINS + 1];
  guint64 counts[FP_MAX_DURATION_BINS];
} FpDurationBins;

/* `statistic` is the function's for that query, and gives the extremes. */
gboolean fp_duration_bins_fill (FpDurationBins *histogram,
                                const FpRecording *recording,
                                const FpTreeQuery *query,
                                FpFunctionId function,
                                const FpStatistic *statistic,
                                GCancellable *cancellable,
                                GError **error);

/* Of FpCall: the `limit` longest whose duration is in `durations`, longest first. */
GArray *fp_list_calls (const FpRecording *recording,
                       const FpTreeQuery *query,
                       FpFunctionId function,
                       FpRange durations,
                       guint limit,
                       GCancellable *cancellable,
                       GError **error);
