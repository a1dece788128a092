/* The window that lists every keyboard shortcut. */
#pragma once

#include <gtk/gtk.h>

void fp_shortcuts_show (GtkWindow *parent);
