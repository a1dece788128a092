/* Opens recordings into a view state, off the main thread. What is open stays until its successor
 * is ready. */
#pragma once

#include "app/state/fp-clock-settings.h"
#include "app/state/fp-sources.h"
#include "app/state/fp-view-state.h"

typedef enum
{
  FP_LOADER_OPEN,
  FP_LOADER_RELOAD,
  FP_LOADER_ADD,
  FP_LOADER_NAME,
  FP_LOADER_CORRECT
} FpLoaderTask;

#define FP_TYPE_LOADER (fp_loader_get_type ())
G_DECLARE_FINAL_TYPE (FpLoader, fp_loader, FP, LOADER, GObject)

/* Signals: "changed", when a load starts, advances or ends; "loaded" (FpLoaderTask task); "failed"
 * (const char *message). */
FpLoader *fp_loader_new (FpViewState *state);

/* All the paths make one recording. */
void fp_loader_open (FpLoader *self, const char *const *paths);

/* Takes the paths, the symbols and the range to load from `options`. `baseline` may be NULL. */
void
fp_loader_open_with (FpLoader *self, const FpLoadOptions *options, const char *const *baseline);

/* The paths that the last load was to be compared with, or NULL. */
const char *const *fp_loader_get_baseline (FpLoader *self);

/* Reads the open recording's files again, and keeps the view. */
void fp_loader_reload (FpLoader *self);

/* What made the open recording. It is borrowed until the next load ends. */
FpLoadOptions fp_loader_get_options (FpLoader *self);

/* What the last load read if it was refused as too large for memory, or else NULL. */
const FpSources *fp_loader_get_too_large (FpLoader *self);

/* If those paths were just refused, their baseline is wanted again. */
void fp_loader_open_range (FpLoader *self, const FpSources *sources);

/* Reads more traces into the open recording. */
void fp_loader_add_traces (FpLoader *self, const char *const *paths);

/* The newest settings for the open recording's clocks. Changing them never counts as slow, so the
 * pages stay on screen. */
const FpClockSettings *fp_loader_get_clocks (FpLoader *self);
void fp_loader_set_clocks (FpLoader *self, const FpClockSettings *settings);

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
