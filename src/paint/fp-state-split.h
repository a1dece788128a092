/* A bar divided by the time in each thread state. */
#pragma once

#include "model/fp-state.h"

typedef struct
{
  FpState state;
  double share;
  int left;
  int right;
} FpStatePart;

/* `times` has one for each FpState. The parts are those with any time, in the order of the states,
 * and fill `width` exactly. Returns their number. */
guint fp_state_split (const gint64 *times, int width, FpStatePart parts[FP_N_STATES]);
