/* Opens recordings into a view state, off the main thread. What is open stays until its successor
 * is ready. */
#pragma once

#include "app/fp-view-state.h"

#define FP_TYPE_LOADER (fp_loader_get_type ())
G_DECLARE_FINAL_TYPE (FpLoader, fp_loader, FP, LOADER, GObject)

/* Signals: "changed", when a load starts, advances or ends; "failed" (const char *message). */
FpLoader *fp_loader_new (FpViewState *state);

/* All the paths make one recording. */
void fp_loader_open (FpLoader *self, const char *const *paths);

/* Names the open recording again, with more folders of binaries or more symbol files. */
void fp_loader_add_sysroots (FpLoader *self, const char *const *folders);
void fp_loader_add_symbol_files (FpLoader *self, const char *const *files);

void fp_loader_cancel (FpLoader *self);

gboolean fp_loader_is_loading (FpLoader *self);
gboolean fp_loader_is_slow (FpLoader *self);
double fp_loader_get_fraction (FpLoader *self);

/* A short name for what is being loaded, and for what is open. NULL if there is no such thing. */
const char *fp_loader_get_loading_name (FpLoader *self);
const char *fp_loader_get_open_name (FpLoader *self);
