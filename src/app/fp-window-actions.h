/* What the user can ask of a window: the "win." actions, their shortcuts, and dropped files. */
#pragma once

#include "app/fp-window.h"

void fp_window_actions_install (GtkWidgetClass *window_class);
void fp_window_actions_accept_drops (FpWindow *window);

/* Enables the actions that need a recording only while the window is `viewing` one. */
void fp_window_actions_update (FpWindow *window, gboolean viewing);

void fp_window_open_files (FpWindow *window, GFile *const *files, guint n_files);
