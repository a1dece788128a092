/* The sum of a file's parts that have the same thread and columns. */
#pragma once

#include "base/fp-digraph.h"
#include "base/fp-index.h"
#include "model/fp-builder.h"

#define FP_CALLGRIND_RECENT_LINES 256

/* A function's name, taken apart. */
typedef struct
{
  FpNameId name;
  gboolean is_nested;
  const char *callers; /* nearest first, or ""; equal chains have one address */
} FpCallgrindSymbol;

/* A function, as far as the file tells its calls apart by their callers or recursion level. */
typedef struct
{
  FpCallgrindSymbol symbol; /* `is_nested` only if it always was */
  FpNameId binary;
  FpNameId file;
  FpFrameId frame; /* FP_NONE until it has costs or calls of its own */
} FpCallgrindNode;

typedef struct
{
  FpBuilder *builder;
  guint32 thread;
  FpCallGraph graph; /* has its lines at once, and the rest when the part is finished */
  gboolean overflowed;
  gboolean separates_recursion;
  gboolean counts_calls;

  FP_COLUMN (FpCallgrindNode) nodes;
  FpGraphCosts self; /* by node */
  FP_COLUMN (FpArc) arcs;
  FP_COLUMN (gint64) counts; /* by arc; the costs are the graph's `edge_costs` */

  FpIndex node_by_symbol, arc_by_ends;
  /* Rows of the graph's lines, by a hash. A line may have several rows, so merging only saves
   * memory, and an index of them all would take more than it saves. */
  guint32 recent_lines[FP_CALLGRIND_RECENT_LINES];
  FpIndex chains;       /* numbers them */
  FpIndex node_by_name; /* of those with a frame; the second key is 1 if frames share the name */
} FpCallgrindPart;

FpCallgrindPart *
fp_callgrind_part_new (FpBuilder *builder, guint32 thread, const guint16 *types, guint n_types);
void fp_callgrind_part_free (FpCallgrindPart *part);

guint32 fp_callgrind_part_get_node (FpCallgrindPart *part,
                                    const FpCallgrindSymbol *symbol,
                                    FpNameId binary,
                                    FpNameId file);

/* One line of costs. */
typedef struct
{
  guint32 node;
  guint32 callee; /* FP_NONE for the node's own costs */
  gint64 count;
  FpNameId file;
  guint32 line;
  const gint64 *costs;
  guint n_costs; /* the others are zero */
} FpCallgrindCosts;

void fp_callgrind_part_add (FpCallgrindPart *part, const FpCallgrindCosts *costs);

/* The first column in which any function has a cost, or the number of columns. */
static inline gsize
fp_callgrind_part_find_lead (const FpCallgrindPart *part)
{
  const gsize n_types = part->graph.types.len;

  for (gsize type = 0; type < n_types; type++)
    for (gsize node = 0; node < part->nodes.len; node++)
      if (part->self.data[node * n_types + type] > 0)
        return type;
  return n_types;
}

/* Gives the thread the call graph and the samples of its flame graph. */
gboolean
fp_callgrind_part_finish (FpCallgrindPart *part, GCancellable *cancellable, GError **error);

/* For fp_callgrind_part_finish(). `calls_type` takes the call counts, unless it is FP_NO_TYPE. */
void fp_callgrind_derive_flame (const FpCallgrindPart *part,
                                const FpDigraph *digraph,
                                guint16 calls_type,
                                GCancellable *cancellable);
