/* The parts of FpWindow that are in other files: what the user can ask of it. */
#pragma once

#include "app/fp-window.h"

/* The "win." actions with their shortcuts, and dropped files. */
void fp_window_actions_install (GtkWidgetClass *window_class);
void fp_window_actions_accept_drops (FpWindow *window);

/* Enables the actions that need a recording only while the window is `viewing` one. */
void fp_window_actions_update (FpWindow *window, gboolean viewing);

/* Gives the window an action for each format, such as export.svg. Whenever `menu` opens, those that
 * the current page offers are enabled. */
void fp_export_actions_attach (FpWindow *window, GtkMenuButton *menu);
