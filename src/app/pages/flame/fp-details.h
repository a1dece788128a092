/* The figures of one frame. Its height never changes, so the page above it stays still. */
#pragma once

#include "calltree/fp-comparison.h"

#include <gtk/gtk.h>

#define FP_TYPE_DETAILS (fp_details_get_type ())
G_DECLARE_FINAL_TYPE (FpDetails, fp_details, FP, DETAILS, GtkBox)

/* It does not keep its arguments. */
void fp_details_show_node (FpDetails *self,
                           const FpCallTree *tree,
                           FpNodeId node,
                           const FpMetric *metric);

/* After that: puts before, after and change in the place of the figures, unless it gets NULL. */
void fp_details_show_change (FpDetails *self, const FpComparison *comparison, FpNodeId node);
