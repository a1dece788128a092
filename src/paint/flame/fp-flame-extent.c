#include "paint/flame/fp-flame-extent.h"

/* Moves the left edge by `distance` units, but not below 0. */
static FpFlameExtent
move (const FpFlameExtent *extent, double distance, double span)
{
  const double whole = floor (extent->shift + distance);
  const __int128 origin = extent->origin + (__int128)whole;

  if (origin < 0)
    return (FpFlameExtent){ 0, 0, span };
  return (FpFlameExtent){ (gint64)MIN (origin, G_MAXINT64), extent->shift + distance - whole,
                          span };
}

static FpFlameExtent
confine (FpFlameExtent extent, gint64 total)
{
  const FpFlameExtent end = { total, 0, extent.span };

  if (extent.span >= (double)total)
    return (FpFlameExtent){ 0, 0, (double)total };
  return fp_flame_extent_get_fraction (&extent, total) < 1 ? move (&end, -extent.span, extent.span)
                                                           : extent;
}

gint64
fp_flame_extent_get_position (const FpFlameExtent *extent, double fraction)
{
  const double distance = extent->shift + fraction * extent->span;
  gint64 position;

  if (distance >= 0x1p63
      || __builtin_add_overflow (extent->origin, (gint64)floor (distance), &position))
    return G_MAXINT64;
  return position;
}

FpFlameExtent
fp_flame_extent_zoom (const FpFlameExtent *extent, double factor, double anchor, gint64 total)
{
  const double span = CLAMP (extent->span / factor, 1, (double)total);

  return confine (move (extent, anchor * (extent->span - span), span), total);
}

FpFlameExtent
fp_flame_extent_pan (const FpFlameExtent *extent, double fraction, gint64 total)
{
  return confine (move (extent, fraction * extent->span, extent->span), total);
}

FpFlameExtent
fp_flame_extent_interpolate (const FpFlameExtent *from, const FpFlameExtent *to, double progress)
{
  if (progress >= 1)
    return *to;

  /* Measuring from the narrower end keeps the digits that matter there. */
  const gboolean widens = from->span < to->span;
  const FpFlameExtent *narrow = widens ? from : to;
  const FpFlameExtent *wide = widens ? to : from;
  const double time = widens ? progress : 1 - progress;
  const double ratio = wide->span / narrow->span;
  const double growth = pow (ratio, time);
  const double along = ratio > 1.001 ? (growth - 1) / (ratio - 1) : time;
  const double distance = (double)(wide->origin - narrow->origin) + wide->shift - narrow->shift;

  return move (narrow, along * distance, narrow->span * growth);
}
