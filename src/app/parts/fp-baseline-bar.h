/* Says what the window compares with. It gives `window` the actions compare.folder,
 * compare.file, compare.range and compare.stop. */
#pragma once

#include "app/state/fp-baseline-loader.h"

#include <gtk/gtk.h>

#define FP_TYPE_BASELINE_BAR (fp_baseline_bar_get_type ())
G_DECLARE_FINAL_TYPE (FpBaselineBar, fp_baseline_bar, FP, BASELINE_BAR, GtkBox)

void fp_baseline_bar_attach (FpBaselineBar *self,
                             FpViewState *state,
                             FpBaselineLoader *loader,
                             GtkWidget *window);
