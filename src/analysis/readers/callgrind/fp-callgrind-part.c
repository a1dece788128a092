#include "config.h"

#include "readers/callgrind/fp-callgrind-part.h"

#include "base/fp-huge-pages.h"

#include <glib/gi18n-lib.h>

FpCallgrindPart *
fp_callgrind_part_new (FpBuilder *builder, guint32 thread, const guint16 *types, guint n_types)
{
  FpCallgrindPart *part = g_new0 (FpCallgrindPart, 1);

  part->builder = builder;
  part->thread = thread;
  for (guint i = 0; i < n_types; i++)
    FP_COLUMN_APPEND (part->graph.types, types[i]);
  return part;
}

void
fp_callgrind_part_free (FpCallgrindPart *part)
{
  fp_call_graph_clear (&part->graph);
  FP_COLUMN_CLEAR (part->nodes);
  FP_COLUMN_CLEAR (part->self);
  FP_COLUMN_CLEAR (part->arcs);
  FP_COLUMN_CLEAR (part->counts);
  fp_index_clear (&part->node_by_symbol);
  fp_index_clear (&part->arc_by_ends);
  fp_index_clear (&part->chains);
  fp_index_clear (&part->node_by_name);
  g_free (part);
}

static gint64 *
add_row (const FpCallgrindPart *part, FpGraphCosts *costs)
{
  const gsize n = part->graph.types.len;

  FP_COLUMN_RESERVE_HUGE (*costs, n);
  costs->len += n;
  return memset (costs->data + costs->len - n, 0, n * sizeof (gint64));
}

static inline void
add_costs (FpCallgrindPart *part, gint64 *sums, const gint64 *costs, gsize n)
{
  gboolean overflowed = FALSE;

  for (gsize i = 0; i < n; i++)
    overflowed |= __builtin_add_overflow (sums[i], costs[i], &sums[i]);
  part->overflowed |= overflowed;
}

/* Numbers the keys of an index in the order that they come. */
static guint32
get_number (FpIndex *index, guint64 a, guint64 b)
{
  const guint32 known = fp_index_lookup (index, a, b);

  if (known != FP_NONE)
    return known;
  fp_index_insert (index, a, b, index->len);
  return index->len - 1;
}

guint32
fp_callgrind_part_get_node (FpCallgrindPart *part,
                            const FpCallgrindSymbol *symbol,
                            FpNameId binary,
                            FpNameId file)
{
  /* Callers say more than the level, and leave a function that calls itself in one frame. */
  const guint32 context = *symbol->callers != '\0'
                              ? get_number (&part->chains, (guintptr)symbol->callers, 0) + 2
                              : (guint32)symbol->is_nested;
  const guint32 node = get_number (&part->node_by_symbol, (guint64)symbol->name << 32 | context,
                                   (guint64)binary << 32 | file);

  if (node == part->nodes.len)
    {
      FP_COLUMN_APPEND (part->nodes, (FpCallgrindNode){ *symbol, binary, file, FP_NONE });
      add_row (part, &part->self);
    }
  part->nodes.data[node].symbol.is_nested &= symbol->is_nested;
  part->separates_recursion |= symbol->is_nested;
  return node;
}

static void
give_frame (FpCallgrindPart *part, guint32 index)
{
  FpCallgrindNode *node = &part->nodes.data[index];
  const guint32 namesake = fp_index_lookup (&part->node_by_name, node->symbol.name, 0);

  node->frame
      = fp_builder_get_named_frame (part->builder, node->symbol.name, node->binary, node->file);
  if (namesake == FP_NONE || part->nodes.data[namesake].frame != node->frame)
    fp_index_insert (&part->node_by_name, node->symbol.name, namesake != FP_NONE, index);
}

static gsize
get_line_row (FpCallgrindPart *part, const FpGraphLine *line)
{
  FpCallGraph *graph = &part->graph;
  const guint32 hash = 2 * (line->line + 101 * line->file) + line->is_call;
  guint32 *row = &part->recent_lines[hash % FP_CALLGRIND_RECENT_LINES];

  if (*row < graph->lines.len && memcmp (&graph->lines.data[*row], line, sizeof *line) == 0)
    return *row;
  *row = graph->lines.len;
  FP_COLUMN_RESERVE_HUGE (graph->lines, 1);
  FP_COLUMN_APPEND (graph->lines, *line);
  add_row (part, &graph->line_costs);
  return graph->lines.len - 1;
}

void
fp_callgrind_part_add (FpCallgrindPart *part, const FpCallgrindCosts *costs)
{
  FpCallGraph *graph = &part->graph;
  const gsize n_types = graph->types.len;

  if (G_UNLIKELY (part->nodes.data[costs->node].frame == FP_NONE))
    give_frame (part, costs->node);

  const FpGraphLine line
      = { part->nodes.data[costs->node].frame, costs->file, costs->line, costs->callee != FP_NONE };
  const gsize row = get_line_row (part, &line);

  /* A function's calls of itself would count its other lines again. */
  if (!line.is_call
      || part->nodes.data[costs->callee].symbol.name != part->nodes.data[costs->node].symbol.name)
    add_costs (part, graph->line_costs.data + row * n_types, costs->costs, costs->n_costs);
  if (!line.is_call)
    {
      add_costs (part, part->self.data + costs->node * n_types, costs->costs, costs->n_costs);
      return;
    }

  const gsize arc = get_number (&part->arc_by_ends, costs->node, costs->callee);
  if (arc == part->arcs.len)
    {
      FP_COLUMN_APPEND (part->arcs, (FpArc){ costs->node, costs->callee });
      FP_COLUMN_APPEND (part->counts, 0);
      add_row (part, &graph->edge_costs);
    }
  add_costs (part, &part->counts.data[arc], &costs->count, 1);
  add_costs (part, graph->edge_costs.data + arc * n_types, costs->costs, costs->n_costs);
}

/* Old versions of Xdebug give no callee's file, and others spell a file in two ways. So a callee of
 * which nothing else is said is taken for the one function that has its name. */
static void
find_lost_callees (FpCallgrindPart *part)
{
  for (gsize i = 0; i < part->arcs.len; i++)
    {
      const FpCallgrindNode *callee = &part->nodes.data[part->arcs.data[i].to];

      if (callee->frame != FP_NONE || callee->symbol.is_nested || *callee->symbol.callers != '\0'
          || fp_index_lookup (&part->node_by_name, callee->symbol.name, 1) != FP_NONE)
        continue;

      const guint32 namesake = fp_index_lookup (&part->node_by_name, callee->symbol.name, 0);
      if (namesake != FP_NONE && part->nodes.data[namesake].binary == callee->binary)
        part->arcs.data[i].to = namesake;
    }
  for (gsize i = 0; i < part->arcs.len; i++)
    if (part->nodes.data[part->arcs.data[i].to].frame == FP_NONE)
      give_frame (part, part->arcs.data[i].to);
}

static void
add_calls (FpCallgrindPart *part, gint64 *sums, const FpBuckets *arcs, guint32 node)
{
  const gsize n_types = part->graph.types.len;

  FP_BUCKET_FOREACH (arc, *arcs, node)
    if (part->arcs.data[*arc].from != part->arcs.data[*arc].to)
      add_costs (part, sums, part->graph.edge_costs.data + *arc * n_types, n_types);
}

static void
add_outermost (FpCallgrindPart *part, const FpDigraph *digraph)
{
  const gsize n_types = part->graph.types.len;
  g_autofree gint64 *incoming = g_new (gint64, n_types);

  for (guint32 i = 0; i < part->nodes.len; i++)
    {
      if (part->nodes.data[i].symbol.is_nested || part->nodes.data[i].frame == FP_NONE)
        continue;

      gint64 *total = add_row (part, &part->graph.outermost_costs);
      FP_COLUMN_APPEND (part->graph.outermost, part->nodes.data[i].frame);
      add_costs (part, total, part->self.data + i * n_types, n_types);
      add_calls (part, total, &digraph->outgoing, i);
      add_calls (part, memset (incoming, 0, n_types * sizeof *incoming), &digraph->incoming, i);
      for (gsize type = 0; type < n_types; type++)
        total[type] = MAX (total[type], incoming[type]);
    }
}

/* Whether any function can be inside itself, in whatever contexts the nodes stand for. */
static gboolean
has_recursion (const FpCallgrindPart *part)
{
  g_auto (FpIndex) functions = { 0 };
  g_auto (FpDigraph) digraph = { 0 };
  g_autofree FpArc *arcs = g_new (FpArc, part->arcs.len + 1);

  for (gsize i = 0; i < part->arcs.len; i++)
    {
      arcs[i].from = get_number (&functions, part->nodes.data[part->arcs.data[i].from].frame, 0);
      arcs[i].to = get_number (&functions, part->nodes.data[part->arcs.data[i].to].frame, 0);
      if (arcs[i].from == arcs[i].to)
        return TRUE;
    }
  fp_digraph_init (&digraph, functions.len, arcs, part->arcs.len);
  return digraph.n_components < functions.len;
}

/* A file that has a column named `calls` has counted them itself. */
static guint16
add_calls_type (const FpCallgrindPart *part)
{
  if (!part->counts_calls || part->arcs.len == 0)
    return FP_NO_TYPE;

  const guint16 type
      = fp_builder_add_type (part->builder, FP_TYPE_CALLS, N_ ("Calls"), FP_UNIT_COUNT);
  for (gsize i = 0; i < part->graph.types.len; i++)
    if (part->graph.types.data[i] == type)
      return FP_NO_TYPE;
  return type;
}

gboolean
fp_callgrind_part_finish (FpCallgrindPart *part, GCancellable *cancellable, GError **error)
{
  g_auto (FpDigraph) digraph = { 0 };
  gint64 n_calls = 0;

  find_lost_callees (part);
  fp_digraph_init (&digraph, part->nodes.len, part->arcs.data, part->arcs.len);
  /* A thread with no recursion has none to mark, and must not spoil the totals of the others. */
  if (part->separates_recursion || !has_recursion (part))
    add_outermost (part, &digraph);
  for (gsize i = 0; i < part->arcs.len; i++)
    {
      const FpCallgrindNode *caller = &part->nodes.data[part->arcs.data[i].from];
      const FpCallgrindNode *callee = &part->nodes.data[part->arcs.data[i].to];

      add_costs (part, &n_calls, &part->counts.data[i], 1);
      FP_COLUMN_APPEND (part->graph.edges,
                        (FpGraphEdge){ caller->frame, callee->frame, part->counts.data[i],
                                       !part->separates_recursion || callee->symbol.is_nested
                                           || caller == callee });
    }
  if (part->overflowed)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT,
                           _ ("The costs add up to more than 64 bits hold"));
      return FALSE;
    }

  fp_callgrind_derive_flame (part, &digraph, add_calls_type (part), cancellable);
  fp_builder_add_graph (part->builder, part->thread, part->graph);
  part->graph = (FpCallGraph){ 0 };
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
