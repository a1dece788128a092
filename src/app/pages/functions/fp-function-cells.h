/* The cells of a table of functions. */
#pragma once

#include "calltree/fp-function-table.h"

#include <gtk/gtk.h>

GtkWidget *fp_function_cell_new (FpColumn column);
void fp_function_cell_fill (GtkWidget *cell,
                            const FpFunctionTable *table,
                            guint position,
                            FpColumn column,
                            gboolean shortens_templates);
