/* Between times and pixels, exactly. Columns lie on a grid that starts at `origin`, so panning
 * moves whole columns and changes none. */
#pragma once

#include "base/fp-base.h"

/* The shortest view, in nanoseconds. */
#define FP_TIME_MIN_VIEW 10

typedef struct
{
  FpTime origin;
  gint64 span;
  int width;
  __int128 first; /* the grid's column at x = 0 */
} FpTimeAxis;

/* `view` is not empty, and `width` is at least 1. */
FpTimeAxis fp_time_axis_new (FpTime origin, FpRange view, int width);

/* The first time in column `x` or to the right of it. */
FpTime fp_time_axis_get_time (const FpTimeAxis *axis, int x);

/* The column that holds `time`: -1 for any to the left, and the width for any to the right. */
int fp_time_axis_get_x (const FpTimeAxis *axis, FpTime time);

/* The column after the cell that holds `x`, in a grid of cells `pitch` wide that pans with the
 * rest. */
static inline int
fp_time_axis_get_cell_end (const FpTimeAxis *axis, int x, int pitch)
{
  return x + pitch - (int)((axis->first + x) % pitch);
}

/* These keep within `whole`. What is at `anchor`, from 0 at the left to 1 at the right, stays
 * there. */
FpRange fp_time_range_zoom (FpRange view, double factor, double anchor, FpRange whole);
FpRange fp_time_range_pan (FpRange view, double fraction, FpRange whole);
FpRange fp_time_range_clamp (FpRange view, FpRange whole);

/* `range` with a margin on each side. */
FpRange fp_time_range_frame (FpRange range, FpRange whole);

/* Between a ruler's ticks: the least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
gint64 fp_ruler_round_step (double least);

/* "1.204 51 s": in the unit that suits `largest`, with the digits that tell steps of `step` apart.
 */
char *fp_ruler_format (gint64 time, gint64 largest, gint64 step);
