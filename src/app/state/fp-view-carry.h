/* Keeps the user's place when a trace is read again, and every id in it may have changed. */
#pragma once

#include "app/state/fp-view-state.h"

/* Replaces the open recording. The range, the threads, the event types, the function and the
 * baseline stay, as far as the new recording has their like. */
void fp_view_state_carry_over (FpViewState *state, FpRecording *recording);
