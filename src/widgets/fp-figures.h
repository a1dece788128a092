/* Small tables of figures in a GtkGrid. Names are in the first column, and the rest is flush right.
 */
#pragma once

#include <gtk/gtk.h>

GtkLabel *fp_figures_add_heading (GtkGrid *grid, int column, int row, const char *text);
GtkLabel *fp_figures_add_value (GtkGrid *grid, int column, int row, const char *text);
