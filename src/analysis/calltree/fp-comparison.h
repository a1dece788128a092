/* Two call trees, paired by the names along each stack. Immutable and reference-counted. */
#pragma once

#include "calltree/fp-call-tree.h"
#include "calltree/fp-change.h"

/* One side of a comparison. The metric is one of the tree's own recording. */
typedef struct
{
  FpCallTree *tree;
  FpMetric *metric;
} FpSide;

/* The two trees have a node for each stack of either side, under the same ids. Siblings of one name
 * are merged, so threads pair whatever their ids. What only the baseline has is an FP_NODE_NAME or
 * an FP_NODE_STATE in `after`, and costs nothing there. */
typedef struct
{
  FpSide before; /* its tree has no statistics */
  FpSide after;
  FpYardstick yardstick;
  gboolean is_normalized;
  gboolean is_disjoint; /* both sides have stacks, but none in common */
} FpComparison;

FpComparison *fp_comparison_new (const FpSide *before,
                                 const FpSide *after,
                                 gboolean normalize,
                                 GCancellable *cancellable,
                                 GError **error);
FpComparison *fp_comparison_ref (FpComparison *comparison);
void fp_comparison_unref (FpComparison *comparison);

FpChange fp_comparison_get_self (const FpComparison *comparison, FpNodeId node);
FpChange fp_comparison_get_total (const FpComparison *comparison, FpNodeId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpComparison, fp_comparison_unref)
