/* The correction of one host's clock: its time t is t + offset + skew * (t - origin) on the
 * reference host's. A zeroed one changes nothing. */
#pragma once

#include "base/fp-base.h"

#include <math.h>

typedef struct
{
  FpTime origin;
  gint64 offset;
  double skew; /* drift - 1, which keeps the digits that matter. Greater than -1 */
} FpClock;

static inline FpTime
fp_clock_to_reference (const FpClock *clock, FpTime time)
{
  if (G_LIKELY (clock->skew == 0))
    return time + clock->offset;
  return time + clock->offset + llround (clock->skew * (double)(time - clock->origin));
}

/* The latest own time that is not after `time` on the reference clock. FP_TIME_MIN and FP_TIME_MAX
 * stay as they are. */
FpTime fp_clock_from_reference (const FpClock *clock, FpTime time);

/* The first index whose time, once corrected, is `time` or later. */
gsize fp_times_find_from (const FpTime *times, gsize n, const FpClock *clock, FpTime time);

/* The line through two pairs of own and reference time, whose own times differ. */
FpClock fp_clock_through (const FpTime first[2], const FpTime second[2]);

FpClock fp_clock_invert (const FpClock *clock);

/* `first`, and then `second`. It keeps the origin of `first`, and its offset stops short of
 * overflow. */
FpClock fp_clock_compose (const FpClock *first, const FpClock *second);

/* How much later than `reference` the clock puts `time`, with no rounding to nanoseconds. */
double fp_clock_measure (const FpClock *clock, FpTime time, FpTime reference);

/* Whether it runs forwards, and keeps each time in `range` far from overflow. */
gboolean fp_clock_is_sound (const FpClock *clock, FpRange range);
