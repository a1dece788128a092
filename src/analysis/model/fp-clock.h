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
