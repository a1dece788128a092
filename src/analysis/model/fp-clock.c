#include "model/fp-clock.h"

FpTime
fp_clock_from_reference (const FpClock *clock, FpTime time)
{
  /* Far from any event, and near enough to overflow. */
  if (time < FP_TIME_MIN / 2 || time > FP_TIME_MAX / 2)
    return time;

  FpTime own = time - clock->offset;
  if (clock->skew == 0)
    return own;

  /* Each round takes off all but a rounding error of what is left. */
  for (int round = 0; round < 3; round++)
    own -= llround ((double)(fp_clock_to_reference (clock, own) - time) / (1 + clock->skew));
  while (fp_clock_to_reference (clock, own) > time)
    own--;
  while (fp_clock_to_reference (clock, own + 1) <= time)
    own++;
  return own;
}

gsize
fp_times_find_from (const FpTime *times, gsize n, const FpClock *clock, FpTime time)
{
  return time == FP_TIME_MIN
             ? 0
             : fp_times_find_after (times, n, fp_clock_from_reference (clock, time - 1));
}

FpClock
fp_clock_through (const FpTime first[2], const FpTime second[2])
{
  const __int128 run = (__int128)second[0] - first[0];
  const __int128 rise = (__int128)second[1] - first[1];

  return (FpClock){ first[0], first[1] - first[0], (double)(rise - run) / (double)run };
}

FpClock
fp_clock_invert (const FpClock *clock)
{
  return (FpClock){ clock->origin + clock->offset, -clock->offset,
                    -clock->skew / (1 + clock->skew) };
}

FpClock
fp_clock_compose (const FpClock *first, const FpClock *second)
{
  const __int128 between = (__int128)first->origin + first->offset;
  const double drift = second->skew * (double)(between - second->origin);
  const __int128 offset
      = (__int128)first->offset + second->offset + llround (CLAMP (drift, -0x1p62, 0x1p62));

  return (FpClock){ first->origin, (gint64)CLAMP (offset, FP_TIME_MIN / 2, FP_TIME_MAX / 2),
                    first->skew + second->skew + first->skew * second->skew };
}

double
fp_clock_measure (const FpClock *clock, FpTime time, FpTime reference)
{
  return (double)((__int128)time + clock->offset - reference)
         + clock->skew * (double)((__int128)time - clock->origin);
}

gboolean
fp_clock_is_sound (const FpClock *clock, FpRange range)
{
  return clock->skew > -1 + 1e-6 && clock->skew < 1e6 && ABS (clock->offset) < FP_TIME_MAX / 2
         && fabs (fp_clock_measure (clock, range.from, 0)) < 0x1p62
         && fabs (fp_clock_measure (clock, range.to, 0)) < 0x1p62;
}
