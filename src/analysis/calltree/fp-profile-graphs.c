/* What a profile reads from call graphs. Self costs and call counts need nothing here: the stacks
 * that were derived from a graph keep them exactly. */
#include "base/fp-digraph.h"
#include "calltree/fp-profile-private.h"

static void
add_graph_costs (
    FpTally *tally, guint32 row, const FpGraphView *view, const FpGraphCosts *costs, gsize index)
{
  const gsize n = view->graph->types.len;

  for (gsize i = 0; i < n; i++)
    fp_tally_add_cost (tally, row, view->host->type_map[view->graph->types.data[i]],
                       costs->data[index * n + i]);
}

static void
add_calls (const FpProfile *profile, FpTally *tally, guint32 row, gint64 count)
{
  if (profile->tree->calls_type != FP_NONE)
    fp_tally_add_cost (tally, row, profile->tree->calls_type, count);
}

static void
forget_calls (const FpProfile *profile, FpTally *tally, guint32 row)
{
  if (profile->tree->calls_type != FP_NONE)
    *fp_tally_edit_cost (tally, row, profile->tree->calls_type) = 0;
}

void
fp_profile_reset_graph_types (const FpProfile *profile, FpTally *tally, guint32 row, gint64 value)
{
  for (gsize type = 0; profile->is_graph_type != NULL && type < profile->self.n_types; type++)
    if (profile->is_graph_type[type])
      *fp_tally_edit_cost (tally, row, type) = value;
}

/* The sums by row that totals come from. Calls of a function by itself are in none. */
typedef enum
{
  INCOMING, /* from outside its cycle */
  LEAVING,  /* its self cost, and its calls out of its cycle */
  OUTERMOST,
  N_SUMS
} Sum;

typedef struct
{
  FpProfile *profile;
  FP_COLUMN (FpArc) arcs; /* between rows, for all the graphs' edges in order */
  FpDigraph digraph;
  FpTally sums[N_SUMS];
  FpTally outside_calls;
  gboolean has_outermost;
} Totals;

static void
list_arcs (Totals *totals, const FpGraphView *view)
{
  FpProfile *profile = totals->profile;

  totals->has_outermost &= view->graph->outermost.len > 0;
  for (gsize i = 0; i < view->graph->types.len; i++)
    profile->is_graph_type[view->host->type_map[view->graph->types.data[i]]] = TRUE;
  for (gsize i = 0; i < view->graph->edges.len; i++)
    {
      const FpGraphEdge *edge = &view->graph->edges.data[i];
      const guint32 caller = fp_profile_get_row (profile, view->functions[edge->caller]);

      FP_COLUMN_APPEND (
          totals->arcs,
          (FpArc){ caller, fp_profile_get_row (profile, view->functions[edge->callee]) });
    }
}

static void
add_edges (Totals *totals, const FpGraphView *view, gsize first_arc)
{
  const FpCallGraph *graph = view->graph;
  const FpArc *arcs = graph->edges.len > 0 ? &totals->arcs.data[first_arc] : NULL;

  for (gsize i = 0; i < graph->edges.len; i++)
    if (totals->digraph.component[arcs[i].from] != totals->digraph.component[arcs[i].to])
      {
        add_graph_costs (&totals->sums[LEAVING], arcs[i].from, view, &graph->edge_costs, i);
        add_graph_costs (&totals->sums[INCOMING], arcs[i].to, view, &graph->edge_costs, i);
        add_calls (totals->profile, &totals->outside_calls, arcs[i].to, graph->edges.data[i].count);
      }
  for (gsize i = 0; i < graph->outermost.len; i++)
    {
      const guint32 row
          = fp_profile_find_row (totals->profile, view->functions[graph->outermost.data[i]]);

      if (row != FP_NONE)
        add_graph_costs (&totals->sums[OUTERMOST], row, view, &graph->outermost_costs, i);
    }
}

/* What comes in equals what goes on, unless the function is also a root or a part is missing. */
static void
set_total (const Totals *totals, guint32 row)
{
  FpProfile *profile = totals->profile;
  const gboolean is_on_cycle
      = fp_buckets_count (&totals->digraph.members, totals->digraph.component[row]) > 1;
  const Sum other = totals->has_outermost ? OUTERMOST : is_on_cycle ? LEAVING : INCOMING;

  for (gsize type = 0; type < profile->self.n_types; type++)
    if (profile->is_graph_type[type])
      *fp_tally_edit_cost (&profile->total, row, type)
          = MAX (fp_tally_get_costs (&totals->sums[LEAVING], row)[type],
                 fp_tally_get_costs (&totals->sums[other], row)[type]);
}

typedef struct
{
  guint32 component;
  double cost;
} Cycle;

static int
compare_costliest_first (gconstpointer a, gconstpointer b)
{
  const double first = ((const Cycle *)a)->cost;
  const double second = ((const Cycle *)b)->cost;

  return (first < second) - (first > second);
}

static void
add_cycle (const Totals *totals, guint32 component)
{
  FpProfile *profile = totals->profile;
  FpProfile *cycles = profile->cycles;
  const guint32 cycle = fp_profile_get_row (cycles, cycles->functions.len);

  FP_BUCKET_FOREACH (row, totals->digraph.members, component)
    {
      profile->cycle_by_row[*row] = cycle;
      fp_tally_add_costs (&cycles->self, cycle, &profile->self, *row);
      fp_tally_add_costs (&cycles->total, cycle, &totals->sums[LEAVING], *row);
    }
  forget_calls (profile, &cycles->self, cycle);
  FP_BUCKET_FOREACH (row, totals->digraph.members, component)
    fp_tally_add_costs (&cycles->self, cycle, &totals->outside_calls, *row);
  profile->total.overflowed |= cycles->total.overflowed;
}

static void
add_cycles (const Totals *totals)
{
  FpProfile *profile = totals->profile;
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Cycle));

  for (guint32 component = 0; component < totals->digraph.n_components; component++)
    if (fp_buckets_count (&totals->digraph.members, component) > 1)
      {
        Cycle cycle = { component };

        FP_BUCKET_FOREACH (row, totals->digraph.members, component)
          cycle.cost += (double)*fp_tally_get_costs (&totals->sums[LEAVING], *row);
        g_array_append_val (found, cycle);
      }
  if (found->len == 0)
    return;

  g_array_sort (found, compare_costliest_first);
  profile->cycles = fp_profile_new_empty (profile->tree, profile->sum);
  profile->cycle_by_row = memset (g_new (guint32, profile->functions.len), 0xff,
                                  profile->functions.len * sizeof (guint32));
  for (guint i = 0; i < found->len; i++)
    add_cycle (totals, g_array_index (found, Cycle, i).component);
}

void
fp_profile_read_graphs (FpProfile *profile)
{
  Totals totals = { profile, .has_outermost = TRUE };
  FpTally *const tallies[] = { &totals.sums[INCOMING], &totals.sums[LEAVING],
                               &totals.sums[OUTERMOST], &totals.outside_calls };

  profile->is_graph_type = g_new0 (guint8, profile->self.n_types);
  for (gsize i = 0; i < profile->graphs.len; i++)
    list_arcs (&totals, &profile->graphs.data[i]);
  fp_digraph_init (&totals.digraph, profile->functions.len, totals.arcs.data, totals.arcs.len);

  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses sight of `arcs`, which is freed below */
  for (gsize i = 0; i < G_N_ELEMENTS (tallies); i++)
    {
      fp_tally_init (tallies[i], profile->tree->recording);
      while (tallies[i]->n_rows < profile->functions.len)
        fp_tally_add_row (tallies[i]);
    }
  for (guint32 row = 0; row < profile->functions.len; row++)
    fp_tally_add_costs (&totals.sums[LEAVING], row, &profile->self, row);
  for (gsize i = 0, first = 0; i < profile->graphs.len;
       first += profile->graphs.data[i++].graph->edges.len)
    add_edges (&totals, &profile->graphs.data[i], first);
  for (guint32 row = 0; row < profile->functions.len; row++)
    set_total (&totals, row);
  add_cycles (&totals);

  for (gsize i = 0; i < G_N_ELEMENTS (tallies); i++)
    {
      profile->total.overflowed |= tallies[i]->overflowed;
      fp_tally_clear (tallies[i]);
    }
  fp_digraph_clear (&totals.digraph);
  FP_COLUMN_CLEAR (totals.arcs);
}

static gboolean
is_on_cycle_with (const FpProfile *profile, FpFunctionId a, FpFunctionId b)
{
  const guint32 cycle = fp_profile_get_cycle (profile, fp_profile_find_row (profile, a));

  return a == b
         || (cycle != FP_NONE
             && cycle == fp_profile_get_cycle (profile, fp_profile_find_row (profile, b)));
}

void
fp_profile_read_graph_neighbors (const FpProfile *profile,
                                 FpFunctionId function,
                                 FpCallSide direction,
                                 FpProfile *neighbors)
{
  g_autoptr (GArray) nesting = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 row = 0; row < neighbors->functions.len; row++)
    {
      fp_profile_reset_graph_types (profile, &neighbors->total, row, 0);
      forget_calls (profile, &neighbors->self, row);
    }
  for (const FpGraphView *view = profile->graphs.data;
       view != NULL && view < profile->graphs.data + profile->graphs.len; view++)
    for (gsize i = 0; i < view->graph->edges.len; i++)
      {
        const FpGraphEdge *edge = &view->graph->edges.data[i];
        const FpFunctionId ends[] = {
          [FP_CALLERS] = view->functions[edge->caller], [FP_CALLEES] = view->functions[edge->callee]
        };

        if (ends[!direction] != function)
          continue;

        const guint32 row = fp_profile_get_row (neighbors, ends[direction]);
        add_calls (profile, &neighbors->self, row, edge->count);
        if (edge->may_nest && is_on_cycle_with (profile, function, ends[direction]))
          g_array_append_val (nesting, row);
        else
          add_graph_costs (&neighbors->total, row, view, &view->graph->edge_costs, i);
      }
  /* A call into a cycle can cost more than the member that it calls is charged with. */
  for (guint32 row = 0; row < neighbors->functions.len; row++)
    for (gsize type = 0; type < neighbors->total.n_types; type++)
      neighbors->sum[type]
          = MAX (neighbors->sum[type], fp_profile_get_total (neighbors, row)[type]);
  for (guint i = 0; i < nesting->len; i++)
    fp_profile_reset_graph_types (profile, &neighbors->total, g_array_index (nesting, guint32, i),
                                  FP_COST_UNKNOWN);
}

static void
clear_line (gpointer line)
{
  g_free (((FpLineCost *)line)->self);
  g_free (((FpLineCost *)line)->total);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const FpLineCost *first = a;
  const FpLineCost *second = b;
  const int order = strcmp (first->file, second->file);

  return order != 0 ? order : (first->line > second->line) - (first->line < second->line);
}

GArray *
fp_profile_list_lines (const FpProfile *profile, FpFunctionId function)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (FpLineCost));
  g_autoptr (FpProfile) sums = fp_profile_new_empty (profile->tree, profile->sum);
  g_auto (FpIndex) rows = { 0 };

  g_array_set_clear_func (lines, clear_line);
  for (const FpGraphView *view = profile->graphs.data;
       view != NULL && view < profile->graphs.data + profile->graphs.len; view++)
    for (gsize i = 0; i < view->graph->lines.len; i++)
      {
        const FpGraphLine *line = &view->graph->lines.data[i];
        if (view->functions[line->frame] != function)
          continue;

        const FpLineCost place
            = { fp_capture_get_name (view->host->capture, line->file), line->line };
        if (fp_index_lookup (&rows, (guintptr)place.file, place.line) == FP_NONE)
          {
            fp_index_insert (&rows, (guintptr)place.file, place.line,
                             fp_profile_get_row (sums, lines->len));
            g_array_append_val (lines, place);
          }

        const guint32 row = fp_index_lookup (&rows, (guintptr)place.file, place.line);
        add_graph_costs (&sums->total, row, view, &view->graph->line_costs, i);
        if (!line->is_call)
          add_graph_costs (&sums->self, row, view, &view->graph->line_costs, i);
      }
  for (guint row = 0; row < lines->len; row++)
    {
      FpLineCost *line = &g_array_index (lines, FpLineCost, row);

      line->self
          = g_memdup2 (fp_profile_get_self (sums, row), sums->self.n_types * sizeof (gint64));
      line->total
          = g_memdup2 (fp_profile_get_total (sums, row), sums->self.n_types * sizeof (gint64));
    }
  g_array_sort (lines, compare_places);
  return lines;
}
