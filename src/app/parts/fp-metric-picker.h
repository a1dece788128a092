/* A drop-down for the view state's metric. */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_METRIC_PICKER (fp_metric_picker_get_type ())
G_DECLARE_FINAL_TYPE (FpMetricPicker, fp_metric_picker, FP, METRIC_PICKER, AdwBin)

void fp_metric_picker_attach (FpMetricPicker *self, FpViewState *state);

/* Picks the second type instead, from a list that starts with `none_label`. */
void fp_metric_picker_attach_second (FpMetricPicker *self,
                                     FpViewState *state,
                                     const char *hint,
                                     const char *none_label);

/* Picks the first type, and while there is a baseline, what a table of changes compares by. */
void fp_metric_picker_attach_for_table (FpMetricPicker *self, FpViewState *state);
