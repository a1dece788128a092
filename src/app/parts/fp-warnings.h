#pragma once

#include <gtk/gtk.h>

/* Lists a recording's warnings in a dialog. */
void fp_warnings_show (GtkWindow *parent, const GPtrArray *warnings);
