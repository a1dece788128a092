#pragma once

#include "app/fp-window.h"

/* Gives the window an action for each format, such as export.svg. Whenever `menu` opens, those that
 * the current page offers are enabled. */
void fp_export_actions_attach (FpWindow *window, GtkMenuButton *menu);
