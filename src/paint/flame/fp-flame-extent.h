/* The stretch of a flame graph's width that is on show. Its left edge has an integer part, so that
 * it stays exact on one unit among 2^63. A fraction is 0 at its left edge and 1 at its right. */
#pragma once

#include "paint/flame/fp-flame-layout.h"

typedef struct
{
  gint64 origin;
  double shift; /* from 0 to 1, added to `origin` */
  double span;  /* at least 1 */
} FpFlameExtent;

static inline FpFlameExtent
fp_flame_extent_of_frame (const FpFlameFrame *frame)
{
  return (FpFlameExtent){ frame->start, 0, (double)frame->width };
}

static inline gboolean
fp_flame_extent_equal (const FpFlameExtent *a, const FpFlameExtent *b)
{
  return a->origin == b->origin && a->shift == b->shift && a->span == b->span;
}

static inline double
fp_flame_extent_get_fraction (const FpFlameExtent *extent, gint64 position)
{
  return ((double)(position - extent->origin) - extent->shift) / extent->span;
}

/* Rounded down. */
gint64 fp_flame_extent_get_position (const FpFlameExtent *extent, double fraction);

/* These two keep within a graph of width `total`. What is at `anchor` stays there. */
FpFlameExtent
fp_flame_extent_zoom (const FpFlameExtent *extent, double factor, double anchor, gint64 total);
FpFlameExtent fp_flame_extent_pan (const FpFlameExtent *extent, double fraction, gint64 total);

/* On the way between two extents, at a steady rate of magnification. */
FpFlameExtent
fp_flame_extent_interpolate (const FpFlameExtent *from, const FpFlameExtent *to, double progress);
