#include "calltree/fp-call-tree-private.h"

#include <glib/gi18n.h>

/* A node's newest children are found by walking its list, which is quicker than a table that misses
 * the cache. Only the others are in `children`. */
#define N_WALKED_CHILDREN 4

FpCallTree *
fp_call_tree_new (FpRecording *recording)
{
  FpCallTree *tree = g_atomic_rc_box_new0 (FpCallTree);

  tree->recording = fp_recording_ref (recording);
  tree->calls_type = fp_recording_find_type (recording, FP_TYPE_CALLS);
  for (int state = 0; state < FP_N_STATES; state++)
    tree->state_names[state] = g_strdup_printf ("[%s]", fp_state_get_nick (state));
  fp_tally_init (&tree->self, recording);
  fp_tally_init (&tree->total, recording);
  FP_COLUMN_APPEND (tree->nodes, (FpNode){ FP_NONE, FP_NONE, FP_NONE, .kind = FP_NODE_ROOT });
  fp_tally_add_row (&tree->self);
  return tree;
}

static void
clear_tree (gpointer data)
{
  FpCallTree *tree = data;

  for (int state = 0; state < FP_N_STATES; state++)
    g_free (tree->state_names[state]);
  FP_COLUMN_CLEAR (tree->nodes);
  g_clear_pointer (&tree->names, g_ptr_array_unref);
  fp_tally_clear (&tree->self);
  fp_tally_clear (&tree->total);
  fp_index_clear (&tree->children);
  fp_recording_unref (tree->recording);
}

FpCallTree *
fp_call_tree_ref (FpCallTree *tree)
{
  return g_atomic_rc_box_acquire (tree);
}

void
fp_call_tree_unref (FpCallTree *tree)
{
  g_atomic_rc_box_release_full (tree, clear_tree);
}

static inline guint64
get_key (FpNodeKind kind, guint32 id)
{
  return (guint64)kind << 32 | id;
}

FpNodeId
fp_call_tree_find_child (const FpCallTree *tree, FpNodeId parent, FpNodeKind kind, guint32 id)
{
  const FpNode *nodes = tree->nodes.data;
  FpNodeId child = nodes[parent].first_child;

  for (guint i = 0; i < N_WALKED_CHILDREN && child != FP_NONE;
       i++, child = nodes[child].next_sibling)
    if (nodes[child].id == id && nodes[child].kind == kind)
      return child;
  return child != FP_NONE ? fp_index_lookup (&tree->children, parent, get_key (kind, id)) : FP_NONE;
}

FpNodeId
fp_call_tree_add_child (FpCallTree *tree, FpNodeId parent, FpNodeKind kind, guint32 id)
{
  const FpNode node
      = { parent, FP_NONE, tree->nodes.data[parent].first_child, tree->nodes.data[parent].depth + 1,
          id,     kind };
  const FpNodeId child = fp_tally_add_row (&tree->self);

  FP_COLUMN_APPEND (tree->nodes, node);
  tree->nodes.data[parent].first_child = child;
  return child;
}

FpNodeId
fp_call_tree_get_child (FpCallTree *tree, FpNodeId parent, FpNodeKind kind, guint32 id)
{
  FpNodeId child = fp_call_tree_find_child (tree, parent, kind, id);

  if (child != FP_NONE)
    return child;

  child = fp_call_tree_add_child (tree, parent, kind, id);

  const FpNode *nodes = tree->nodes.data;
  FpNodeId older = child;
  for (guint i = 0; i < N_WALKED_CHILDREN && older != FP_NONE; i++)
    older = nodes[older].next_sibling;
  if (older != FP_NONE)
    fp_index_insert (&tree->children, parent, get_key (nodes[older].kind, nodes[older].id), older);
  return child;
}

gboolean
fp_call_tree_seal (FpCallTree *tree, GError **error)
{
  fp_index_clear (&tree->children);
  for (gsize node = 0; node < tree->nodes.len; node++)
    fp_tally_add_costs (&tree->total, fp_tally_add_row (&tree->total), &tree->self, node);
  for (gsize node = tree->nodes.len - 1; node > FP_ROOT_NODE; node--)
    fp_tally_add_costs (&tree->total, tree->nodes.data[node].parent, &tree->total, node);
  return fp_tally_check (&tree->total, error);
}

FpNodeId
fp_call_tree_walk (const FpCallTree *tree, FpNodeId node, guint32 *n_left)
{
  const FpNode *nodes = tree->nodes.data;

  *n_left = 0;
  if (nodes[node].first_child != FP_NONE)
    return nodes[node].first_child;
  for (; node != FP_NONE; node = nodes[node].parent)
    {
      (*n_left)++;
      if (nodes[node].next_sibling != FP_NONE)
        return nodes[node].next_sibling;
    }
  return FP_NONE;
}

FpRecording *
fp_call_tree_get_recording (const FpCallTree *tree)
{
  return tree->recording;
}

guint32
fp_call_tree_get_n_nodes (const FpCallTree *tree)
{
  return tree->nodes.len;
}

const FpNode *
fp_call_tree_get_nodes (const FpCallTree *tree)
{
  return tree->nodes.data;
}

const char *
fp_call_tree_get_name (const FpCallTree *tree, FpNodeId node)
{
  const guint32 id = tree->nodes.data[node].id;

  switch ((FpNodeKind)tree->nodes.data[node].kind)
    {
    case FP_NODE_PROCESS:
      return tree->recording->processes.data[id].key;
    case FP_NODE_THREAD:
      return tree->recording->threads.data[id].key;
    case FP_NODE_FUNCTION:
      return fp_functions_get (tree->recording->functions, id)->name;
    case FP_NODE_STATE:
      return tree->state_names[id];
    case FP_NODE_NAME:
      return tree->names->pdata[id];
    case FP_NODE_ROOT:
    default:
      /* Translators: the frame at the root of a flame graph */
      return _ ("all");
    }
}

const FpFunction *
fp_call_tree_get_function (const FpCallTree *tree, FpNodeId node)
{
  const FpNode *data = &tree->nodes.data[node];

  return data->kind == FP_NODE_FUNCTION ? fp_functions_get (tree->recording->functions, data->id)
                                        : NULL;
}

const gint64 *
fp_call_tree_get_self (const FpCallTree *tree, FpNodeId node)
{
  return fp_tally_get_costs (&tree->self, node);
}

const gint64 *
fp_call_tree_get_total (const FpCallTree *tree, FpNodeId node)
{
  return fp_tally_get_costs (&tree->total, node);
}

gint64
fp_call_tree_get_calls (const FpCallTree *tree, FpNodeId node)
{
  const FpNodeKind kind = tree->nodes.data[node].kind;

  if (tree->calls_type == FP_NONE || kind == FP_NODE_STATE)
    return -1;

  const FpTally *tally
      = kind == FP_NODE_FUNCTION && !tree->is_inverted ? &tree->self : &tree->total;
  return fp_costs_get (fp_tally_get_costs (tally, node), tree->calls_type);
}

const FpStatistic *
fp_call_tree_get_statistic (const FpCallTree *tree, FpNodeId node, FpCallTime time)
{
  return fp_tally_get_statistic (&tree->self, node, time);
}

const gint64 *
fp_call_tree_get_state_times (const FpCallTree *tree, FpNodeId node)
{
  return fp_tally_get_state_times (&tree->total, node);
}

/* The nodes below the root down to `node`, as many as its depth. */
static FpNodeId *
get_path (const FpCallTree *tree, FpNodeId node)
{
  const guint32 depth = tree->nodes.data[node].depth;
  FpNodeId *path = g_new (FpNodeId, depth);

  for (guint32 i = depth; i-- > 0; node = tree->nodes.data[node].parent)
    path[i] = node;
  return path;
}

char *
fp_call_tree_format_stack (const FpCallTree *tree, FpNodeId node, const char *separator)
{
  g_autofree FpNodeId *path = get_path (tree, node);
  GString *text = g_string_new (NULL);

  for (guint32 i = 0; i < tree->nodes.data[node].depth; i++)
    {
      g_string_append (text, i > 0 ? separator : "");
      g_string_append (text, fp_call_tree_get_name (tree, path[i]));
    }
  return g_string_free (text, FALSE);
}

/* Two binaries can have a function of one name, so within a recording the id decides. */
static gboolean
is_same_frame (const FpCallTree *tree, FpNodeId node, const FpCallTree *other, FpNodeId other_node)
{
  const FpNode *a = &tree->nodes.data[node];
  const FpNode *b = &other->nodes.data[other_node];

  if (tree->recording->functions == other->recording->functions && a->kind != FP_NODE_NAME
      && b->kind != FP_NODE_NAME)
    return a->kind == b->kind && a->id == b->id;
  return g_str_equal (fp_call_tree_get_name (tree, node),
                      fp_call_tree_get_name (other, other_node));
}

FpNodeId
fp_call_tree_find_counterpart (const FpCallTree *tree, const FpCallTree *other, FpNodeId node)
{
  g_autofree FpNodeId *path = get_path (other, node);
  FpNodeId found = FP_ROOT_NODE;

  for (guint32 i = 0; i < other->nodes.data[node].depth; i++)
    {
      FpNodeId child = tree->nodes.data[found].first_child;

      while (child != FP_NONE && !is_same_frame (tree, child, other, path[i]))
        child = tree->nodes.data[child].next_sibling;
      if (child == FP_NONE)
        break;
      found = child;
    }
  return found;
}
