/* What GTK's long lists lack for the keyboard and for screen readers. */
#pragma once

#include <gtk/gtk.h>

/* Makes Tab leave a list that is in a scrolled window, instead of visiting each of its rows. */
void fp_list_make_one_tab_stop (GtkWidget *list);

/* Names the row that holds `cell`, since the row is what gets the focus. */
void fp_list_name_row (GtkWidget *cell, const char *name);

/* That row, or NULL. */
GtkWidget *fp_list_get_row (GtkWidget *cell);
