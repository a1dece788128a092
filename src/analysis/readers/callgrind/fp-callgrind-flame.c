/* From a call graph to stacks. Each function gets a box for each path to it, and its self costs are
 * dealt out among them, so the self cost of every function, and so the total, stays exact. A box
 * holds a share of its function for each type, on the assumption that a function does the same
 * whoever calls it. */
#include "base/fp-huge-pages.h"
#include "readers/callgrind/fp-callgrind-names.h"
#include "readers/callgrind/fp-callgrind-part.h"

#include <math.h>

/* Paths multiply, so beyond one box for each call edge there is a budget. */
#define BASE_BOXES 16384
#define BOXES_PER_ARC 32
#define MAX_BOXES 50000

/* Tools round, so costs that differ by less than this fraction are taken to agree. */
#define TOLERANCE 0.01

typedef struct
{
  guint32 arc;    /* that leads to it, or FP_NONE at the root */
  guint32 parent; /* or FP_NONE */
  FpStackId stack;
  gboolean is_estimate;
  double width; /* in the leading type */
} Box;

typedef struct
{
  double size; /* the mean of its shares */
  guint32 box;
} Rank;

typedef struct
{
  guint32 place; /* in the order; an arc that does not lead to a later one is cut */
  guint32 first_box;
  guint32 n_boxes;
  gboolean has_several_callers;
} Node;

typedef struct
{
  const FpCallgrindPart *part;
  const FpDigraph *digraph;
  const FpArc *arcs;
  guint16 calls_type;
  gsize n_costs; /* the part's columns */
  gsize n_types; /* with one more for the call counts, if they are wanted */
  gsize lead;    /* the first column that has any cost, which decides the shape */

  Node *nodes;
  FP_COLUMN (guint32) order; /* callers first */
  /* Rows of `n_types`. */
  double *totals;      /* by node, once cycles are cut */
  double *root_shares; /* by node: what none of its callers accounts for */
  double *arc_shares;  /* by arc: of its callee */
  double *whole;
  double least_size; /* of a box, as a fraction of the whole */

  FP_COLUMN (Box) boxes;
  FP_COLUMN (double) shares; /* by box */
  FP_COLUMN (Rank) ranks;    /* each node's boxes, largest first */
} Flame;

static double
get_arc_cost (const Flame *flame, guint32 arc, gsize type)
{
  return (double)(type < flame->n_costs
                      ? flame->part->graph.edge_costs.data[arc * flame->n_costs + type]
                      : flame->part->counts.data[arc]);
}

static gint64
get_self (const Flame *flame, guint32 node, gsize type)
{
  gint64 n_calls = 0;

  if (type < flame->n_costs)
    return flame->part->self.data[node * flame->n_costs + type];
  FP_BUCKET_FOREACH (arc, flame->digraph->incoming, node)
    n_calls += flame->part->counts.data[*arc];
  return n_calls;
}

static gboolean
is_on_cycle (const Flame *flame, guint32 arc)
{
  return flame->digraph->component[flame->arcs[arc].from]
         == flame->digraph->component[flame->arcs[arc].to];
}

static gboolean
is_kept (const Flame *flame, guint32 arc)
{
  return flame->nodes[flame->arcs[arc].from].place < flame->nodes[flame->arcs[arc].to].place;
}

/* What the file says that a function costs beyond the calls of it. */
static double
get_excess (const Flame *flame, guint32 node)
{
  double excess = (double)get_self (flame, node, flame->lead);

  FP_BUCKET_FOREACH (arc, flame->digraph->outgoing, node)
    excess += get_arc_cost (flame, *arc, flame->lead);
  FP_BUCKET_FOREACH (arc, flame->digraph->incoming, node)
    excess -= get_arc_cost (flame, *arc, flame->lead);
  return excess;
}

/* The order */

static int
compare_heaviest_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const Flame *flame = data;
  const double first = get_arc_cost (flame, GPOINTER_TO_UINT (a), flame->lead);
  const double second = get_arc_cost (flame, GPOINTER_TO_UINT (b), flame->lead);

  return first != second ? (first < second) - (first > second) : (a > b) - (a < b);
}

static void
place_node (Flame *flame, guint32 node, GSequence *waiting)
{
  flame->nodes[node].place = flame->order.len;
  FP_COLUMN_APPEND (flame->order, node);
  FP_BUCKET_FOREACH (arc, flame->digraph->outgoing, node)
    if (is_on_cycle (flame, *arc) && flame->nodes[flame->arcs[*arc].to].place == FP_NONE)
      g_sequence_insert_sorted (waiting, GUINT_TO_POINTER (*arc), compare_heaviest_first, flame);
}

/* Of a cycle that nobody calls, the member whose callers account for the least of it. */
static guint32
find_start (const Flame *flame, guint32 component)
{
  double most = -INFINITY;
  guint32 start = 0;

  FP_BUCKET_FOREACH (node, flame->digraph->members, component)
    {
      const double excess = get_excess (flame, *node);

      if (excess > most)
        {
          most = excess;
          start = *node;
        }
    }
  return start;
}

/* A cycle is entered by its heaviest call and followed by the heaviest, so the light ones are cut.
 */
static void
place_cycle (Flame *flame, guint32 component, GSequence *waiting)
{
  FP_BUCKET_FOREACH (node, flame->digraph->members, component)
    FP_BUCKET_FOREACH (arc, flame->digraph->incoming, *node)
      if (!is_on_cycle (flame, *arc))
        g_sequence_insert_sorted (waiting, GUINT_TO_POINTER (*arc), compare_heaviest_first, flame);
  if (g_sequence_is_empty (waiting))
    place_node (flame, find_start (flame, component), waiting);

  while (!g_sequence_is_empty (waiting))
    {
      GSequenceIter *first = g_sequence_get_begin_iter (waiting);
      const guint32 node = flame->arcs[GPOINTER_TO_UINT (g_sequence_get (first))].to;

      g_sequence_remove (first);
      if (flame->nodes[node].place == FP_NONE)
        place_node (flame, node, waiting);
    }
}

static void
find_order (Flame *flame)
{
  const FpBuckets *members = &flame->digraph->members;
  g_autoptr (GSequence) waiting = g_sequence_new (NULL);

  for (gsize i = 0; i < flame->part->nodes.len; i++)
    flame->nodes[i].place = FP_NONE;
  for (guint32 component = flame->digraph->n_components; component-- > 0;)
    {
      const guint32 first = members->items[members->first[component]];

      if (fp_buckets_count (members, component) > 1)
        place_cycle (flame, component, waiting);
      else if (flame->part->nodes.data[first].frame != FP_NONE)
        place_node (flame, first, waiting);
    }
}

/* The shares */

/* Calls from outside a cycle have true costs, and are served first. Those inside it count the same
 * work many times, and only divide what is left. */
static void
share_among_callers (Flame *flame, guint32 node, gsize type)
{
  const gsize n = flame->n_types;
  const double total = flame->totals[node * n + type];
  double *root_share = &flame->root_shares[node * n + type];
  double sums[2] = { 0, 0 }; /* from outside, and from inside */
  guint32 n_kept = 0, n_inside = 0;

  FP_BUCKET_FOREACH (arc, flame->digraph->incoming, node)
    if (is_kept (flame, *arc))
      {
        sums[is_on_cycle (flame, *arc)] += get_arc_cost (flame, *arc, type);
        n_inside += is_on_cycle (flame, *arc);
        n_kept++;
      }

  /* A function can be both called and at the root, as a handler or a script's top level is. */
  const gboolean is_root = type == flame->lead
                               ? n_kept == 0
                                     || (n_inside == 0 && sums[0] < total
                                         && get_excess (flame, node) > total * TOLERANCE)
                               : flame->root_shares[node * n + flame->lead] > 0;
  double outside = 1;
  if (type >= flame->n_costs)
    outside = sums[1] > 0 ? sums[0] / (sums[0] + sums[1]) : 1;
  else if (is_root || sums[1] > 0)
    outside = sums[0] < total ? sums[0] / total : sums[0] > 0;

  const gboolean is_silent = sums[0] + sums[1] == 0;
  *root_share = is_root ? (is_silent ? 1 : 1 - outside) : 0;
  FP_BUCKET_FOREACH (arc, flame->digraph->incoming, node)
    {
      const gboolean is_inside = is_on_cycle (flame, *arc);
      double *share = &flame->arc_shares[*arc * n + type];

      if (!is_kept (flame, *arc) || (is_silent && is_root))
        continue;
      if (is_silent)
        *share = type > flame->lead ? flame->arc_shares[*arc * n + flame->lead] : 1.0 / n_kept;
      else if (sums[is_inside] > 0)
        *share = (is_inside ? 1 - outside : outside) * get_arc_cost (flame, *arc, type)
                 / sums[is_inside];
    }
}

static void
find_shares (Flame *flame)
{
  const gsize n = flame->n_types;

  for (gsize i = flame->order.len; i-- > 0;)
    for (gsize type = flame->lead; type < n; type++)
      {
        const guint32 node = flame->order.data[i];
        double total = (double)get_self (flame, node, type);

        flame->whole[type] += total;
        FP_BUCKET_FOREACH (arc, flame->digraph->outgoing, node)
          total += flame->arc_shares[*arc * n + type]
                   * flame->totals[flame->arcs[*arc].to * n + type];
        flame->totals[node * n + type] = total;
        share_among_callers (flame, node, type);
      }
}

/* The part of the whole that goes through an arc, as a mean over the types. */
static double
get_arc_size (const Flame *flame, guint32 arc)
{
  const gsize n = flame->n_types;
  double size = 0;

  for (gsize type = 0; type < n; type++)
    if (flame->whole[type] > 0)
      size += flame->arc_shares[arc * n + type] * flame->totals[flame->arcs[arc].to * n + type]
              / flame->whole[type];
  return size / (double)n;
}

/* An arc of size s has at most s / least_size boxes, which bounds their sum. */
static double
find_least_size (const Flame *flame)
{
  const double n_arcs = (double)flame->part->arcs.len;
  const double budget = MIN (BASE_BOXES + BOXES_PER_ARC * n_arcs, MAX_BOXES);
  g_autofree double *n_paths = g_new0 (double, flame->part->nodes.len + 1);
  double all_paths = 0, all_sizes = 0;

  for (gsize i = 0; i < flame->order.len; i++)
    {
      const guint32 node = flame->order.data[i];

      n_paths[node] = flame->root_shares[node * flame->n_types + flame->lead] > 0;
      FP_BUCKET_FOREACH (arc, flame->digraph->incoming, node)
        if (is_kept (flame, *arc))
          {
            n_paths[node] += n_paths[flame->arcs[*arc].from];
            all_sizes += get_arc_size (flame, *arc);
          }
      all_paths += n_paths[node];
    }
  return all_paths <= budget + n_arcs ? 0 : MAX (all_sizes, 1) / budget;
}

/* The boxes */

static double *
add_box (Flame *flame, guint32 node, Box box)
{
  box.stack = fp_builder_push_frame (flame->part->builder, box.stack,
                                     flame->part->nodes.data[node].frame);
  FP_COLUMN_APPEND (flame->boxes, box);
  FP_COLUMN_RESERVE_HUGE (flame->shares, flame->n_types);
  flame->shares.len += flame->n_types;
  return flame->shares.data + flame->shares.len - flame->n_types;
}

/* The stack that a name such as leaf'mid'main gives, where the file has no calls that lead to it.
 */
static FpStackId
push_named_callers (const Flame *flame, const char *chain)
{
  const FpCallgrindPart *part = flame->part;
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FpFrameId));
  FpStackId stack = FP_EMPTY_STACK;

  while (*chain != '\0')
    {
      const gsize length = fp_callgrind_measure_name (chain);
      const FpNameId name = fp_builder_intern (part->builder, chain, length);
      const guint32 known = fp_index_lookup (&part->node_by_name, name, 0);
      const FpFrameId frame
          = known != FP_NONE
                ? part->nodes.data[known].frame
                : fp_builder_get_named_frame (part->builder, name, FP_NO_NAME, FP_NO_NAME);

      g_array_append_val (frames, frame);
      chain += length + (chain[length] != '\0');
    }
  for (guint i = frames->len; i-- > 0;)
    stack = fp_builder_push_frame (part->builder, stack, g_array_index (frames, FpFrameId, i));
  return stack;
}

/* One under each of the caller's boxes that is large enough. They take over from the others. */
static void
add_boxes_of_arc (Flame *flame, guint32 arc)
{
  const gsize n = flame->n_types;
  const Node *caller = &flame->nodes[flame->arcs[arc].from];
  const Rank *ranks = flame->ranks.data + caller->first_box;
  const double size = get_arc_size (flame, arc);
  const gsize first = flame->boxes.len;
  guint32 n_kept = 0;

  g_assert (flame->ranks.data != NULL); /* callers come first */
  for (;
       n_kept < caller->n_boxes && (n_kept == 0 || ranks[n_kept].size * size >= flame->least_size);
       n_kept++)
    {
      const Box *parent = &flame->boxes.data[ranks[n_kept].box];

      add_box (flame, flame->arcs[arc].to,
               (Box){ arc, ranks[n_kept].box, parent->stack,
                      parent->is_estimate || caller->has_several_callers });
    }
  for (gsize type = 0; type < n; type++)
    {
      /* Calls go where the caller's cost goes: a caller at the root has work, but no calls. */
      const gsize basis = type < flame->n_costs ? type : flame->lead;
      double sum = 0;

      for (guint32 i = 0; i < n_kept; i++)
        sum += flame->shares.data[ranks[i].box * n + basis];
      for (guint32 i = 0; i < n_kept; i++)
        flame->shares.data[(first + i) * n + type]
            = flame->arc_shares[arc * n + type]
              * (sum > 0 ? flame->shares.data[ranks[i].box * n + basis] / sum : i == 0);
    }
}

static int
compare_largest_first (const void *a, const void *b)
{
  const Rank *first = a;
  const Rank *second = b;

  return first->size != second->size ? (first->size < second->size) - (first->size > second->size)
                                     : (first->box > second->box) - (first->box < second->box);
}

static void
add_boxes (Flame *flame, guint32 index)
{
  const gsize n = flame->n_types;
  Node *node = &flame->nodes[index];
  guint32 n_callers = flame->root_shares[index * n + flame->lead] > 0;

  node->first_box = flame->boxes.len;
  if (n_callers > 0)
    {
      const FpStackId callers
          = push_named_callers (flame, flame->part->nodes.data[index].symbol.callers);
      memcpy (add_box (flame, index, (Box){ FP_NONE, FP_NONE, callers }),
              &flame->root_shares[index * n], n * sizeof (double));
    }
  FP_BUCKET_FOREACH (arc, flame->digraph->incoming, index)
    {
      n_callers += flame->arcs[*arc].from != index;
      if (is_kept (flame, *arc))
        add_boxes_of_arc (flame, *arc);
    }
  node->has_several_callers = n_callers > 1;
  node->n_boxes = flame->boxes.len - node->first_box;

  for (guint32 box = node->first_box; box < flame->boxes.len; box++)
    {
      Rank rank = { 0, box };

      for (gsize type = 0; type < n; type++)
        rank.size += flame->shares.data[box * n + type] / (double)n;
      FP_COLUMN_APPEND (flame->ranks, rank);
    }
  if (node->n_boxes > 1)
    qsort (flame->ranks.data + node->first_box, node->n_boxes, sizeof (Rank),
           compare_largest_first);
}

/* Rounds the running sum, and leaves the rest to the largest box, so that nothing is lost. */
static void
deal_out (Flame *flame, guint32 index, gsize type)
{
  const Node *node = &flame->nodes[index];
  const gint64 self = get_self (flame, index, type);
  double share = 0;
  gint64 dealt = 0;

  for (guint32 i = node->n_boxes; i-- > 0 && dealt < self;)
    {
      const guint32 box = flame->ranks.data[node->first_box + i].box;

      share += flame->shares.data[box * flame->n_types + type];

      const double wanted = share * (double)self;
      const gint64 due = i == 0 || wanted >= (double)self ? self : MIN (llround (wanted), self);
      const FpSample sample
          = { due - dealt, flame->boxes.data[box].stack,
              type < flame->n_costs ? flame->part->graph.types.data[type] : flame->calls_type,
              FP_NO_TYPE };
      if (sample.weight <= 0)
        continue;
      fp_builder_add_sample (flame->part->builder, flame->part->thread, 0, &sample);
      flame->boxes.data[box].width += type == flame->lead ? (double)sample.weight : 0;
      dealt = due;
    }
}

/* Dropping small boxes moves costs between the large ones, which may then differ from the file. */
static void
mark_estimates (Flame *flame)
{
  for (gsize i = flame->boxes.len; i-- > 0;)
    {
      const Box *box = &flame->boxes.data[i];

      if (box->parent == FP_NONE)
        continue;

      const double recorded = get_arc_cost (flame, box->arc, flame->lead);
      flame->boxes.data[box->parent].width += box->width;
      if (box->is_estimate
          || (flame->least_size > 0 && fabs (box->width - recorded) > recorded * TOLERANCE / 10))
        fp_builder_mark_estimate (flame->part->builder, box->stack);
    }
}

void
fp_callgrind_derive_flame (const FpCallgrindPart *part,
                           const FpDigraph *digraph,
                           guint16 calls_type,
                           GCancellable *cancellable)
{
  const gsize n = part->graph.types.len + (calls_type != FP_NO_TYPE);
  const gsize lead = fp_callgrind_part_find_lead (part);
  g_autofree Node *nodes = g_new0 (Node, part->nodes.len + 1);
  g_autofree double *totals = g_new0 (double, part->nodes.len *n + 1);
  g_autofree double *root_shares = g_new0 (double, part->nodes.len *n + 1);
  g_autofree double *arc_shares = g_new0 (double, part->arcs.len *n + 1);
  g_autofree double *whole = g_new0 (double, n);
  Flame flame = { part,
                  digraph,
                  part->arcs.data,
                  calls_type,
                  part->graph.types.len,
                  n,
                  lead < part->graph.types.len ? lead : 0,
                  nodes,
                  .totals = totals,
                  .root_shares = root_shares,
                  .arc_shares = arc_shares,
                  .whole = whole };

  find_order (&flame);
  find_shares (&flame);
  flame.least_size = find_least_size (&flame);
  for (gsize i = 0; i < flame.order.len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      add_boxes (&flame, flame.order.data[i]);
      for (gsize type = 0; type < n; type++)
        deal_out (&flame, flame.order.data[i], type);
    }
  mark_estimates (&flame);

  FP_COLUMN_CLEAR (flame.order);
  FP_COLUMN_CLEAR (flame.boxes);
  FP_COLUMN_CLEAR (flame.shares);
  FP_COLUMN_CLEAR (flame.ranks);
}
