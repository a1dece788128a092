/* The overview of the chosen threads, tied to the view state's range. Hidden for a recording
 * without times. */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_RANGE_BAR (fp_range_bar_get_type ())
G_DECLARE_FINAL_TYPE (FpRangeBar, fp_range_bar, FP, RANGE_BAR, GtkBox)

void fp_range_bar_attach (FpRangeBar *self, FpViewState *state);
