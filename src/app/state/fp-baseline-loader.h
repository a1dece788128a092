/* Sets what a view state compares with, and reads another recording for that off the main thread.
 */
#pragma once

#include "app/state/fp-loader.h"

#define FP_TYPE_BASELINE_LOADER (fp_baseline_loader_get_type ())
G_DECLARE_FINAL_TYPE (FpBaselineLoader, fp_baseline_loader, FP, BASELINE_LOADER, GObject)

/* It follows `loader`, which may bring the paths of a baseline, or new symbols for it.
 * Signals: "changed", when a load starts or fails; "failed" (const char *message). */
FpBaselineLoader *fp_baseline_loader_new (FpViewState *state, FpLoader *loader);

/* All the paths make one baseline, which is named with the open recording's symbols. */
void fp_baseline_loader_open (FpBaselineLoader *self, const char *const *paths);

/* Ends any load, and compares with a baseline that needs none. */
void fp_baseline_loader_set (FpBaselineLoader *self, const FpBaseline *baseline);

/* NULL unless a baseline is being read. */
const char *const *fp_baseline_loader_get_loading_paths (FpBaselineLoader *self);

/* "Baseline: …", or NULL while nothing is compared. */
char *fp_baseline_loader_describe (FpBaselineLoader *self);
