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
