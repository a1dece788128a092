/* The main window. It only puts the parts together: they talk through the view state. */
#pragma once

#include "app/pages/fp-page.h"
#include "app/state/fp-loader.h"

#define FP_TYPE_WINDOW (fp_window_get_type ())
G_DECLARE_FINAL_TYPE (FpWindow, fp_window, FP, WINDOW, AdwApplicationWindow)

FpWindow *fp_window_new (GtkApplication *application);

FpViewState *fp_window_get_state (FpWindow *self);
FpLoader *fp_window_get_loader (FpWindow *self);

void fp_window_open_files (FpWindow *window, GFile *const *files, guint n_files);

/* NULL while nothing is compared. */
char *fp_window_describe_baseline (FpWindow *self);

/* The one on show. */
FpPage *fp_window_get_page (FpWindow *self);

/* Returns NULL if no page has that name. */
FpPage *fp_window_show_page (FpWindow *self, const char *name);
void fp_window_toggle_editor (FpWindow *self);
void fp_window_start_search (FpWindow *self);
