#pragma once

#include "calltree/fp-call-tree-private.h"
#include "calltree/fp-profile.h"

/* A thread's call graph, with what puts it in the recording's terms. */
typedef struct
{
  const FpCallGraph *graph;
  const FpHost *host;
  const FpFunctionId *functions; /* by frame */
} FpGraphView;

struct FpProfile
{
  FpCallTree *tree;
  FP_COLUMN (FpFunctionId) functions;
  FpIndex row_by_function;
  FpTally self; /* with the statistics */
  FpTally total;
  gint64 *sum;

  FP_COLUMN (FpGraphView) graphs;
  guint8 *is_graph_type; /* by type; NULL without graphs */
  guint32 *cycle_by_row; /* or NULL */
  FpProfile *cycles;
};

FpProfile *fp_profile_new_empty (FpCallTree *tree, const gint64 *sum);

/* Adds the row if it is new. */
guint32 fp_profile_get_row (FpProfile *profile, FpFunctionId function);

/* Replaces the totals that the tree gave with those of `graphs`, and finds their cycles. */
void fp_profile_read_graphs (FpProfile *profile);

/* Sets a row to `value` in every type that the graphs have. */
void
fp_profile_reset_graph_types (const FpProfile *profile, FpTally *tally, guint32 row, gint64 value);

/* Replaces what the tree gave `neighbors` with the graphs' edges. */
void fp_profile_read_graph_neighbors (const FpProfile *profile,
                                      FpFunctionId function,
                                      FpCallSide direction,
                                      FpProfile *neighbors);
