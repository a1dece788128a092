/* A table's cell for a cost: its value, and its share of a whole as a number and as a bar. */
#pragma once

#include <gtk/gtk.h>

#define FP_TYPE_COST_CELL (fp_cost_cell_get_type ())
G_DECLARE_FINAL_TYPE (FpCostCell, fp_cost_cell, FP, COST_CELL, GtkBox)

/* `share` is NAN where there is none. */
void fp_cost_cell_set (FpCostCell *self, const char *value, double share);
