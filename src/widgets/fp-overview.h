/* Activity over a whole recording, in which the user selects a range of time. */
#pragma once

#include "calltree/fp-activity.h"

#include <gtk/gtk.h>

#define FP_TYPE_OVERVIEW (fp_overview_get_type ())
G_DECLARE_FINAL_TYPE (FpOverview, fp_overview, FP, OVERVIEW, GtkWidget)

/* Copies `activity`, which may be NULL. */
void fp_overview_set_activity (FpOverview *self, const FpActivity *activity);

/* FP_RANGE_ALL for none. "selection-changed" is emitted only when the user changes it. */
FpRange fp_overview_get_selection (FpOverview *self);
void fp_overview_set_selection (FpOverview *self, FpRange selection);
