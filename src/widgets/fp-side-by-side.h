/* Holds two children: in a row where their natural widths fit, and else in a column. In a row, the
 * one that expands gets the rest. */
#pragma once

#include <gtk/gtk.h>

#define FP_TYPE_SIDE_BY_SIDE (fp_side_by_side_get_type ())
G_DECLARE_FINAL_TYPE (FpSideBySide, fp_side_by_side, FP, SIDE_BY_SIDE, GtkWidget)
