/* What a profile without stacks says of one thread: who called whom at what cost, and the cost of
 * each line. Its flame graph is derived, and lies in the thread's samples; tables read this. */
#pragma once

#include "base/fp-column.h"
#include "model/fp-names.h"

/* Frames are the capture's. A pair can have several edges. */
typedef struct
{
  guint32 caller;
  guint32 callee;
  gint64 count;
  gboolean may_nest; /* if it lies on a cycle, its costs may count the same work many times */
} FpGraphEdge;

typedef struct
{
  guint32 frame;
  FpNameId file;
  guint32 line;     /* 0 where unknown */
  gboolean is_call; /* the costs are those of the calls made there, and not the line's own */
} FpGraphLine;

/* A cost for each of a graph's `types`, row after row. */
typedef FP_COLUMN (gint64) FpGraphCosts;

typedef struct
{
  FP_COLUMN (guint16) types; /* among the capture's */
  FP_COLUMN (FpGraphEdge) edges;
  FpGraphCosts edge_costs;
  FP_COLUMN (FpGraphLine) lines;
  FpGraphCosts line_costs;
  /* Where the profile tells a function's outermost calls from those nested in them: frames, which
   * may repeat, with the total of those calls. It is exact even on a cycle. Otherwise empty. */
  FP_COLUMN (guint32) outermost;
  FpGraphCosts outermost_costs;
} FpCallGraph;

static inline void
fp_call_graph_clear (FpCallGraph *graph)
{
  FP_COLUMN_CLEAR (graph->types);
  FP_COLUMN_CLEAR (graph->edges);
  FP_COLUMN_CLEAR (graph->edge_costs);
  FP_COLUMN_CLEAR (graph->lines);
  FP_COLUMN_CLEAR (graph->line_costs);
  FP_COLUMN_CLEAR (graph->outermost);
  FP_COLUMN_CLEAR (graph->outermost_costs);
}
