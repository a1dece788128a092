#pragma once

#include "calltree/fp-comparison.h"

#include <gtk/gtk.h>

/* A small table of a node's figures: before, after and change. It keeps neither argument. */
GtkWidget *fp_change_grid_new (const FpComparison *comparison, FpNodeId node);
