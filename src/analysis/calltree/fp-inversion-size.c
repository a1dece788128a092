#include "calltree/fp-inversion-size.h"

#include "base/fp-memory.h"
#include "calltree/fp-call-tree-private.h"

#include <glib/gi18n.h>

/* Inverting turns each stack round by itself, so its work is the sum of their depths. */
#define MAX_FRAMES 200000000
#define MAX_NODES 20000000

/* Too few to be worth asking how much memory there is. */
#define FEW_FRAMES 50000

/* What a node takes where its costs are listed: nearly all have few. */
#define WORDS_PER_LIST 8

/* A stack that is being followed outwards. */
typedef struct
{
  FpNodeId frame;
  guint32 n_left; /* frames, with that one */
  guint32 place;  /* the same for stacks that have been alike so far */
} Walker;

typedef FP_COLUMN (Walker) Walkers;

gboolean
fp_call_tree_has_self_cost (const FpCallTree *tree, FpNodeId node)
{
  return fp_costs_has_any (fp_call_tree_get_self (tree, node), tree->self.n_types);
}

static guint64
count_affordable_nodes (const FpCallTree *tree)
{
  const FpTally *self = &tree->self;
  const gsize n_costs = (self->blank_list != NULL ? WORDS_PER_LIST : self->n_types)
                        + (self->state_times.len > 0 ? FP_N_STATES : 0);
  gsize size = sizeof (FpNode) + 2 * n_costs * sizeof (gint64);

  for (int time = 0; time < FP_N_CALL_TIMES; time++)
    size += self->statistics[time].len > 0 ? sizeof (FpStatistic) : 0;
  /* Columns grow by doubling, and whatever shows the tree needs memory too. */
  return fp_memory_get_room () / (3 * size);
}

static Walkers
start_walkers (const FpCallTree *tree)
{
  const FpNode *nodes = tree->nodes.data;
  g_autofree FpNodeId *groups = g_new0 (FpNodeId, tree->nodes.len);
  Walkers walkers = { 0 };

  for (FpNodeId id = 1; id < tree->nodes.len; id++)
    {
      groups[id] = nodes[id].kind < FP_NODE_FUNCTION ? id : groups[nodes[id].parent];
      if (groups[id] != id && fp_call_tree_has_self_cost (tree, id))
        FP_COLUMN_APPEND (walkers,
                          (Walker){ id, nodes[id].depth - nodes[groups[id]].depth, groups[id] });
    }
  return walkers;
}

/* Moves each out by one frame, and returns how many nodes that makes. A stack that is left alone in
 * its place has the rest of its frames to itself, and is done. */
static guint64
advance (Walkers *walkers, const FpNode *nodes)
{
  g_autofree guint32 *n_in_place = g_new0 (guint32, walkers->len);
  g_auto (FpIndex) places = { 0 };
  gsize n_kept = 0;

  for (gsize i = 0; i < walkers->len; i++)
    {
      Walker *walker = &walkers->data[i];
      const FpNode *node = &nodes[walker->frame];
      const guint64 key = (guint64)node->kind << 32 | node->id;
      guint32 place = fp_index_lookup (&places, walker->place, key);

      if (place == FP_NONE)
        {
          place = places.len;
          fp_index_insert (&places, walker->place, key, place);
        }
      n_in_place[place]++;
      *walker = (Walker){ node->parent, walker->n_left - 1, place };
    }

  guint64 n_nodes = places.len;
  for (gsize i = 0; i < walkers->len; i++)
    if (n_in_place[walkers->data[i].place] == 1)
      n_nodes += walkers->data[i].n_left;
    else if (walkers->data[i].n_left > 0)
      walkers->data[n_kept++] = walkers->data[i];
  walkers->len = n_kept;
  return n_nodes;
}

static gboolean
has_more_nodes (const FpCallTree *tree, guint64 limit, GCancellable *cancellable)
{
  Walkers walkers = start_walkers (tree);
  guint64 n_nodes = 0;

  while (walkers.len > 0 && n_nodes <= limit && !g_cancellable_is_cancelled (cancellable))
    n_nodes += advance (&walkers, tree->nodes.data);
  FP_COLUMN_CLEAR (walkers);
  return n_nodes > limit;
}

gboolean
fp_call_tree_check_inversion (const FpCallTree *tree, GCancellable *cancellable, GError **error)
{
  guint64 n_frames = 0;

  for (FpNodeId id = 0; id < tree->nodes.len; id++)
    n_frames += fp_call_tree_has_self_cost (tree, id) ? tree->nodes.data[id].depth : 0;
  if (n_frames <= FEW_FRAMES)
    return TRUE;

  const guint64 affordable = count_affordable_nodes (tree);
  const guint64 limit = MIN (affordable, MAX_NODES);
  if (n_frames <= limit || (n_frames <= MAX_FRAMES && !has_more_nodes (tree, limit, cancellable)))
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT,
                       _ ("The stacks are too many and too deep to invert. Collapse recursion, or "
                          "choose a shorter range."));
  return FALSE;
}
