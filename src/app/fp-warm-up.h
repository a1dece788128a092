#pragma once

#include <gtk/gtk.h>

/* Once `window` is shown, loads the fonts and icons of its hidden parts in idle moments. Otherwise
 * the first frame of a recording pays for them all. */
void fp_warm_up_attach (GtkWidget *window);
