#include "config.h"

#include "paint/fp-time-graph-axis.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <math.h>

#define FRAME_MARGIN 0.1
#define DIGIT_GROUP_SPACE "\u202f"

static __int128
divide_down (__int128 dividend, gint64 divisor)
{
  return dividend / divisor - (dividend % divisor < 0);
}

FpTimeAxis
fp_time_axis_new (FpTime origin, FpRange view, int width)
{
  const gint64 span = view.to - view.from;

  return (FpTimeAxis){ origin, span, width,
                       divide_down ((__int128)(view.from - origin) * width + span / 2, span) };
}

FpTime
fp_time_axis_get_time (const FpTimeAxis *axis, int x)
{
  return axis->origin - (gint64)divide_down (-(axis->first + x) * axis->span, axis->width);
}

int
fp_time_axis_get_x (const FpTimeAxis *axis, FpTime time)
{
  const __int128 x
      = divide_down (((__int128)time - axis->origin) * axis->width, axis->span) - axis->first;

  return (int)CLAMP (x, -1, axis->width);
}

static gint64
limit_span (__int128 span, FpRange whole)
{
  return (gint64)MIN (MAX (span, FP_TIME_MIN_VIEW), whole.to - whole.from);
}

static FpRange
place (__int128 from, gint64 span, FpRange whole)
{
  const FpTime start = (FpTime)CLAMP (from, whole.from, whole.to - span);

  return (FpRange){ start, start + span };
}

FpRange
fp_time_range_zoom (FpRange view, double factor, double anchor, FpRange whole)
{
  const gint64 old = view.to - view.from;
  /* Rounded away from the old span, or small steps would get stuck at a few nanoseconds. */
  const double wanted = factor > 1 ? floor ((double)old / factor) : ceil ((double)old / factor);
  const gint64 span = limit_span ((__int128)wanted, whole);

  return place ((__int128)view.from + llround ((double)(old - span) * anchor), span, whole);
}

FpRange
fp_time_range_pan (FpRange view, double fraction, FpRange whole)
{
  const gint64 span = view.to - view.from;

  return place (view.from + (__int128)round ((double)span * fraction), span, whole);
}

FpRange
fp_time_range_clamp (FpRange view, FpRange whole)
{
  const __int128 wanted = (__int128)view.to - view.from;
  const gint64 span = limit_span (wanted, whole);

  return place (view.from + (wanted - span) / 2, span, whole);
}

FpRange
fp_time_range_frame (FpRange range, FpRange whole)
{
  return fp_time_range_zoom (fp_time_range_clamp (range, whole), 1 / (1 + 2 * FRAME_MARGIN), 0.5,
                             whole);
}

gint64
fp_ruler_round_step (double least)
{
  gint64 power = 1;

  while (5.0 * (double)power < least && power <= G_MAXINT64 / 50)
    power *= 10;
  return power * (least <= (double)power ? 1 : least <= 2.0 * (double)power ? 2 : 5);
}

char *
fp_ruler_format (gint64 time, gint64 largest, gint64 step)
{
  const gint64 unit = largest < 1000         ? 1
                      : largest < 1000000    ? 1000
                      : largest < 1000000000 ? 1000000
                                             : 1000000000;
  g_autoptr (GString) number = g_string_new (time < 0 ? "−" : "");
  int n_decimals = 0;

  g_string_append_printf (number, "%'" G_GINT64_FORMAT, ABS (time) / unit);
  for (gint64 digit = unit / 10; digit > 0 && digit * 10 > step; digit /= 10, n_decimals++)
    {
      if (n_decimals % 3 == 0)
        g_string_append (number,
                         n_decimals == 0 ? localeconv ()->decimal_point : DIGIT_GROUP_SPACE);
      g_string_append_c (number, '0' + ABS (time) / digit % 10);
    }
  return g_strdup_printf (unit == 1         ? _ ("%s ns")
                          : unit == 1000    ? _ ("%s µs")
                          : unit == 1000000 ? _ ("%s ms")
                                            : _ ("%s s"),
                          number->str);
}
