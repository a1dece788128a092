/* Count, mean, deviation and extremes of one time over many calls. Sums are exact, so the order of
 * merging changes nothing. A zeroed one is empty. */
#pragma once

#include "model/fp-recording.h"

typedef struct
{
  FpRange range;
  FpThreadId thread;
} FpCall;

typedef struct
{
  unsigned __int128 sum_of_squares;
  unsigned __int128 sum; /* recursion counts the same time again at each level */
  guint64 count;
  gint64 min;
  gint64 max;
  FpCall min_call; /* the earliest wins a tie */
  FpCall max_call;
} FpStatistic;

/* `value` is not negative, and calls come in order of time. */
static inline void
fp_statistic_add (FpStatistic *statistic, gint64 value, const FpCall *call)
{
  if (G_UNLIKELY (value < statistic->min || statistic->count == 0))
    {
      statistic->min = value;
      statistic->min_call = *call;
    }
  if (G_UNLIKELY (value > statistic->max || statistic->count == 0))
    {
      statistic->max = value;
      statistic->max_call = *call;
    }
  statistic->count++;
  statistic->sum += value;
  statistic->sum_of_squares += (unsigned __int128)(guint64)value * (guint64)value;
}

void fp_statistic_merge (FpStatistic *statistic, const FpStatistic *other);

/* NAN with no calls. */
double fp_statistic_get_mean (const FpStatistic *statistic);

/* The sample deviation; NAN below two calls. */
double fp_statistic_get_deviation (const FpStatistic *statistic);
