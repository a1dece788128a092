/* Small conveniences for the application's widgets. */
#pragma once

#include <gtk/gtk.h>

#define FP_RESOURCE(path) ("/org/flamepath/Flamepath/" path)

/* The style class of a window with little height. */
#define FP_SHORT_WINDOW "short"

/* The "width-chars" of a label that both wraps and ellipsizes. With fewer, GTK warns when the text
 * is narrower than an ellipsis. */
#define FP_ELLIPSIS_CHARS 2

/* Gives a control with no text of its own a tooltip and the same accessible name. */
void fp_widget_set_hint (GtkWidget *widget, const char *hint);

/* gtk_widget_set_tooltip_text() asks the X server where the pointer is, and waits for the answer.
 * This does not, which suits the cells of a list. */
void fp_cell_set_tooltip (GtkWidget *cell, const char *text);

/* Has the button in a drop-down of strings, which is what gets the focus, tell its name and its
 * choice. */
void fp_drop_down_name_button (GtkDropDown *drop_down);

/* Sets the text of a label, and frees `text`. */
void fp_label_take_text (GtkLabel *label, char *text);

/* A duration in an entry, such as "1.5 s", exact to the nanosecond. */
gboolean fp_read_duration (GtkEditable *entry, gint64 *nanoseconds);
void fp_write_duration (GtkEditable *entry, gint64 nanoseconds);

/* Both appear in the window that holds `widget`, as plain text. */
void fp_show_toast (GtkWidget *widget, const char *message);
void fp_show_error (GtkWidget *widget, const char *message);
