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
  return (FpClock){ first->origin,
                    fp_clock_to_reference (second, first->origin + first->offset) - first->origin,
                    first->skew + second->skew + first->skew * second->skew };
}

double
fp_clock_measure (const FpClock *clock, FpTime time, FpTime reference)
{
  return (double)((__int128)time + clock->offset - reference)
         + clock->skew * (double)((__int128)time - clock->origin);
}
