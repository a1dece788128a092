/* Time by thread state: a bar, and under it the largest states in words. Its tooltip has them all.
 */
#pragma once

#include "model/fp-state.h"

#include <gtk/gtk.h>

#define FP_TYPE_STATE_BAR (fp_state_bar_get_type ())
G_DECLARE_FINAL_TYPE (FpStateBar, fp_state_bar, FP, STATE_BAR, GtkDrawingArea)

/* Copies a time for each FpState. NULL shows nothing. */
void fp_state_bar_set_times (FpStateBar *self, const gint64 *times);
