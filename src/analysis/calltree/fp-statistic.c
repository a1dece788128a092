#include "calltree/fp-statistic.h"

static gboolean
is_earlier (const FpCall *a, const FpCall *b)
{
  return a->range.from != b->range.from ? a->range.from < b->range.from : a->thread < b->thread;
}

void
fp_statistic_merge (FpStatistic *statistic, const FpStatistic *other)
{
  if (other->count == 0)
    return;
  if (statistic->count == 0)
    {
      *statistic = *other;
      return;
    }

  if (other->min < statistic->min
      || (other->min == statistic->min && is_earlier (&other->min_call, &statistic->min_call)))
    {
      statistic->min = other->min;
      statistic->min_call = other->min_call;
    }
  if (other->max > statistic->max
      || (other->max == statistic->max && is_earlier (&other->max_call, &statistic->max_call)))
    {
      statistic->max = other->max;
      statistic->max_call = other->max_call;
    }
  statistic->count += other->count;
  statistic->sum += other->sum;
  statistic->sum_of_squares += other->sum_of_squares;
}

double
fp_statistic_get_mean (const FpStatistic *statistic)
{
  return statistic->count > 0 ? (double)statistic->sum / (double)statistic->count : NAN;
}

double
fp_statistic_get_deviation (const FpStatistic *statistic)
{
  const guint64 n = statistic->count;

  if (n < 2)
    return NAN;

  /* The two terms are nearly equal for steady calls, so they are subtracted as integers. */
  const unsigned __int128 square = statistic->sum * statistic->sum;
  const unsigned __int128 whole = statistic->sum_of_squares - square / n;
  const double spread = (double)whole - (double)(square % n) / (double)n;
  return sqrt (MAX (spread, 0) / (double)(n - 1));
}
