#pragma once

#include <gtk/gtk.h>

/* The `focus` of a widget that passes `grab_focus` on to a child. GTK's own ends a move backwards
 * with a grab, so that Shift+Tab would never get out. */
gboolean fp_focus_children (GtkWidget *widget, GtkDirectionType direction);
