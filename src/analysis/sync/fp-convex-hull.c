/* With x on the first host's clock and y on the second's, the first's messages lie on or above the
 * true line and the second's on or below. Every decision is made in 128-bit integers. */
#include "sync/fp-fit.h"

/* The search among crossing hulls is cubic, so it looks at no more vertices of each. */
#define MAX_FALLBACK_VERTICES 48

enum
{
  LEAST,
  GREATEST
};

/* `run` is positive. */
typedef struct
{
  __int128 rise;
  __int128 run;
} Slope;

static Slope
slope_between (FpClockPoint left, FpClockPoint right)
{
  return (Slope){ (__int128)right.at[1] - left.at[1], (__int128)right.at[0] - left.at[0] };
}

static int
compare_slopes (Slope a, Slope b)
{
  const __int128 left = a.rise * b.run;
  const __int128 right = b.rise * a.run;

  return (left > right) - (left < right);
}

/* `turn` is 1 for a lower hull, whose slopes rise, and -1 for an upper one. */
static void
extend_hull (FpClockPoints *hull, FpClockPoint point, int turn)
{
  if (hull->len > 0 && FP_COLUMN_LAST (*hull).at[0] == point.at[0])
    {
      if ((point.at[1] < FP_COLUMN_LAST (*hull).at[1]) != (turn > 0))
        return;
      hull->len--;
    }
  while (hull->len >= 2
         && turn
                    * compare_slopes (
                        slope_between (hull->data[hull->len - 2], FP_COLUMN_LAST (*hull)),
                        slope_between (FP_COLUMN_LAST (*hull), point))
                >= 0)
    hull->len--;
  FP_COLUMN_APPEND (*hull, point);
}

typedef struct
{
  FpFit *fit;
  Slope limits[2];
  gboolean is_crossed_upright; /* at one x, so that no slope helps */
} Search;

/* A vertex of each hull: the line between them limits the slope one way or the other. */
static void
tighten (Search *search, gsize lower, gsize upper)
{
  FpFit *fit = search->fit;
  const FpClockPoint above = fit->hulls[0].data[lower];
  const FpClockPoint below = fit->hulls[1].data[upper];

  if (above.at[0] == below.at[0])
    {
      search->is_crossed_upright |= above.at[1] < below.at[1];
      return;
    }

  const guint limit = above.at[0] < below.at[0] ? LEAST : GREATEST;
  const Slope slope = limit == LEAST ? slope_between (above, below) : slope_between (below, above);
  if (fit->has_limit[limit]
      && (compare_slopes (slope, search->limits[limit]) > 0) != (limit == LEAST))
    return;
  search->limits[limit] = slope;
  fit->has_limit[limit] = TRUE;
  fit->limits[limit] = fp_clock_through (above.at, below.at);
  fit->touches[limit][0] = lower;
  fit->touches[limit][1] = upper;
}

/* Turns a pair of parallel tangents through every slope. Only the vertices that they rest on
 * together can limit it. */
static void
find_limits (Search *search)
{
  const FpClockPoints *hulls = search->fit->hulls;
  gsize lower = 0;
  gsize upper = hulls[1].len - 1;

  tighten (search, lower, upper);
  while (lower + 1 < hulls[0].len || upper > 0)
    {
      if (upper == 0
          || (lower + 1 < hulls[0].len
              && compare_slopes (slope_between (hulls[0].data[lower], hulls[0].data[lower + 1]),
                                 slope_between (hulls[1].data[upper - 1], hulls[1].data[upper]))
                     <= 0))
        lower++;
      else
        upper--;
      tighten (search, lower, upper);
    }
}

/* The bisector of the limits. It is a weighted mean of them, and so as free of inversions. */
static FpClock
bisect (const FpClock *least, const FpClock *greatest)
{
  const double least_length = hypot (1, 1 + least->skew);
  const double greatest_length = hypot (1, 1 + greatest->skew);
  const double spread = greatest->skew - least->skew;
  double weight = least_length / (least_length + greatest_length);

  /* Only the lines that run forwards are clocks: take the middle of those. */
  if (least->skew + weight * spread <= -1)
    weight = (1 + (-1 - least->skew) / spread) / 2;

  const double gap = fp_clock_measure (greatest, least->origin, least->origin + least->offset);
  return (FpClock){ least->origin,
                    least->offset + llround (fmin (fmax (weight * gap, -0x1p61), 0x1p61)),
                    least->skew + weight * spread };
}

static gsize
get_stride (const FpClockPoints *hull)
{
  return (hull->len + MAX_FALLBACK_VERTICES - 1) / MAX_FALLBACK_VERTICES;
}

/* How far the vertices lie on the wrong side of `line`, in all and at worst. */
static double
sum_violations (const FpFit *fit, const FpClock *line, gboolean is_thinned, double *worst)
{
  double sum = 0;

  *worst = 0;
  for (guint sender = 0; sender < 2; sender++)
    {
      const FpClockPoints *hull = &fit->hulls[sender];

      for (gsize i = 0; i < hull->len; i += is_thinned ? get_stride (hull) : 1)
        {
          const double excess = fp_clock_measure (line, hull->data[i].at[0], hull->data[i].at[1]);
          const double violation = fmax (0, sender == 0 ? excess : -excess);

          sum += violation;
          *worst = fmax (*worst, violation);
        }
    }
  return sum;
}

/* Of the lines through a vertex of each hull, the one that violates them least. */
static void
fit_crossed (FpFit *fit)
{
  const FpClockPoints *hulls = fit->hulls;
  double least = INFINITY;

  for (gsize i = 0; i < hulls[0].len; i += get_stride (&hulls[0]))
    for (gsize j = 0; j < hulls[1].len; j += get_stride (&hulls[1]))
      {
        if (hulls[0].data[i].at[0] == hulls[1].data[j].at[0])
          continue;

        const FpClock line = fp_clock_through (hulls[0].data[i].at, hulls[1].data[j].at);
        const double sum = sum_violations (fit, &line, TRUE, &fit->margin);
        if (sum < least)
          {
            least = sum;
            fit->middle = line;
          }
      }
  fit->error = sum_violations (fit, &fit->middle, FALSE, &fit->margin);
  fit->runs_backwards = fit->middle.skew <= -1;
  fit->quality = fit->runs_backwards || isinf (least) ? FP_QUALITY_FAIL : FP_QUALITY_APPROXIMATE;
}

void
fp_fit_convex_hull (FpHostPair *pair)
{
  FpFit *fit = &pair->fit;
  Search search = { fit };

  for (guint sender = 0; sender < 2; sender++)
    for (gsize i = 0; i < pair->directions[sender].messages.len; i++)
      extend_hull (&fit->hulls[sender], pair->directions[sender].messages.data[i].point,
                   sender == 0 ? 1 : -1);
  if (fit->hulls[0].len == 0 || fit->hulls[1].len == 0)
    return;

  find_limits (&search);
  if (!fit->has_limit[LEAST] || !fit->has_limit[GREATEST])
    fit->quality = search.is_crossed_upright                           ? FP_QUALITY_FAIL
                   : fit->has_limit[LEAST] || fit->has_limit[GREATEST] ? FP_QUALITY_INCOMPLETE
                                                                       : FP_QUALITY_ABSENT;
  else if (search.is_crossed_upright
           || compare_slopes (search.limits[LEAST], search.limits[GREATEST]) > 0)
    {
      fit->has_limit[LEAST] = fit->has_limit[GREATEST] = FALSE;
      fit_crossed (fit);
    }
  else if (search.limits[GREATEST].rise <= 0)
    {
      fit->quality = FP_QUALITY_FAIL;
      fit->runs_backwards = TRUE;
    }
  else
    {
      fit->quality = FP_QUALITY_ACCURATE;
      fit->middle = bisect (&fit->limits[LEAST], &fit->limits[GREATEST]);
    }
}
