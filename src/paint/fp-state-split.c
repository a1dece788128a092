#include "paint/fp-state-split.h"

#include <math.h>

guint
fp_state_split (const gint64 *times, int width, FpStatePart parts[FP_N_STATES])
{
  double total = 0;
  double passed = 0;
  guint n_parts = 0;

  for (FpState state = 0; state < FP_N_STATES; state++)
    total += (double)MAX (times[state], 0);
  for (FpState state = 0; state < FP_N_STATES; state++)
    if (times[state] > 0)
      {
        const int left = (int)round (passed / total * width);

        passed += (double)times[state];
        parts[n_parts++] = (FpStatePart){ state, (double)times[state] / total, left,
                                          (int)round (passed / total * width) };
      }
  return n_parts;
}
