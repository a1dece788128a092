#include "calltree/fp-reshape.h"

#include "calltree/fp-call-tree-private.h"
#include "calltree/fp-inversion-size.h"

typedef struct
{
  const FpCallTree *source;
  FpCallTree *target;
  const FpReshape *reshape;
  GCancellable *cancellable;
} Pass;

typedef gboolean (*PassFunc) (const Pass *pass, GError **error);

static gboolean
is_group (const FpNode *node)
{
  return node->kind < FP_NODE_FUNCTION;
}

static gboolean
is_function (const FpNode *node, FpFunctionId id)
{
  return node->kind == FP_NODE_FUNCTION && node->id == id;
}

static FpNodeId
copy_frame (const Pass *pass, FpNodeId parent, const FpNode *node)
{
  const FpNodeId copy = fp_call_tree_get_child (pass->target, parent, node->kind, node->id);

  pass->target->nodes.data[copy].is_estimate |= node->is_estimate;
  return copy;
}

static void
copy_self (const Pass *pass, FpNodeId to, FpNodeId from)
{
  fp_tally_add_costs (&pass->target->self, to, &pass->source->self, from);
  fp_tally_add_statistics (&pass->target->self, to, &pass->source->self, from);
}

/* The costs of one node become self costs of another function, whose calls they are not. */
static void
hand_over (const Pass *pass, FpNodeId to, const FpTally *costs, FpNodeId from)
{
  const guint32 calls_type = pass->source->calls_type;

  fp_tally_add_costs (&pass->target->self, to, costs, from);
  if (calls_type != FP_NONE)
    fp_tally_add_cost (&pass->target->self, to, calls_type,
                       -fp_costs_get (fp_tally_get_costs (costs, from), calls_type));
}

static guint8 *
find_hidden (const FpFunctions *functions, const FpReshape *reshape)
{
  const guint n_functions = fp_functions_get_count (functions);
  guint8 *hidden = g_new0 (guint8, n_functions + 1);

  for (gsize i = 0; i < reshape->n_hidden_functions; i++)
    hidden[MIN (reshape->hidden_functions[i], n_functions)] = TRUE;
  for (guint id = 0; reshape->hidden_binaries != NULL && id < n_functions; id++)
    hidden[id]
        |= g_strv_contains (reshape->hidden_binaries, fp_functions_get (functions, id)->binary);
  return hidden;
}

static gboolean
hide (const Pass *pass, GError **error)
{
  const FpCallTree *source = pass->source;
  g_autofree guint8 *hidden = find_hidden (source->recording->functions, pass->reshape);
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, source->nodes.len);

  copy_self (pass, FP_ROOT_NODE, FP_ROOT_NODE);
  for (FpNodeId id = 1; id < source->nodes.len; id++)
    {
      const FpNode *node = &source->nodes.data[id];

      if (fp_poll_cancelled (id, pass->cancellable, error))
        return FALSE;
      if (pass->reshape->ungroup && is_group (node))
        copy_self (pass, FP_ROOT_NODE, id);
      else if (node->kind == FP_NODE_FUNCTION && hidden[node->id])
        {
          placed[id] = placed[node->parent];
          hand_over (pass, placed[id], &source->self, id);
        }
      else
        {
          placed[id] = copy_frame (pass, placed[node->parent], node);
          copy_self (pass, placed[id], id);
        }
    }
  return TRUE;
}

/* Whether each node is the focused function or has it somewhere below. */
static guint8 *
find_ways_to_focus (const Pass *pass)
{
  const FpCallTree *source = pass->source;
  guint8 *leads = g_new0 (guint8, source->nodes.len);

  for (FpNodeId id = source->nodes.len - 1; id > FP_ROOT_NODE; id--)
    {
      leads[id] |= is_function (&source->nodes.data[id], pass->reshape->focus);
      leads[source->nodes.data[id].parent] |= leads[id];
    }
  return leads;
}

/* For callees, drops what is above the function's outermost calls. For callers, what is below. */
static gboolean
focus (const Pass *pass, GError **error)
{
  const FpCallTree *source = pass->source;
  const gboolean keep_callers = pass->reshape->invert;
  g_autofree guint8 *leads = find_ways_to_focus (pass);
  g_autofree guint8 *inside = g_new0 (guint8, source->nodes.len);
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, source->nodes.len);

  for (FpNodeId id = 1; id < source->nodes.len; id++)
    {
      const FpNode *node = &source->nodes.data[id];
      const gboolean is_focus = is_function (node, pass->reshape->focus);

      if (fp_poll_cancelled (id, pass->cancellable, error))
        return FALSE;
      inside[id] = inside[node->parent] || is_focus;
      placed[id] = placed[node->parent];
      if (keep_callers ? leads[id] && !inside[node->parent]
                       : inside[id] || (leads[id] && is_group (node)))
        placed[id] = copy_frame (pass, placed[id], node);

      if (is_focus || (inside[id] && !keep_callers))
        copy_self (pass, placed[id], id);
      else if (inside[id])
        hand_over (pass, placed[id], &source->self, id);
    }
  return TRUE;
}

static gboolean
collapse_recursion (const Pass *pass, GError **error)
{
  const FpCallTree *source = pass->source;
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, source->nodes.len);
  /* Most functions never recur, and need no search up the stack. */
  g_autofree guint32 *n_open
      = g_new0 (guint32, fp_functions_get_count (source->recording->functions) + 1);
  guint32 n_left;
  gsize round = 0;

  copy_self (pass, FP_ROOT_NODE, FP_ROOT_NODE);
  for (FpNodeId last = FP_ROOT_NODE, id;
       (id = fp_call_tree_walk (source, last, &n_left)) != FP_NONE; last = id)
    {
      const FpNode *node = &source->nodes.data[id];
      FpNodeId earlier = FP_NONE;

      if (fp_poll_cancelled (++round, pass->cancellable, error))
        return FALSE;
      for (; n_left > 0; n_left--, last = source->nodes.data[last].parent)
        if (source->nodes.data[last].kind == FP_NODE_FUNCTION)
          n_open[source->nodes.data[last].id]--;

      /* Nor does one that is already a child here, as that cannot be an ancestor too. */
      if (node->kind == FP_NODE_FUNCTION && n_open[node->id]++ > 0
          && fp_call_tree_find_child (pass->target, placed[node->parent], node->kind, node->id)
                 == FP_NONE)
        for (earlier = placed[node->parent];
             earlier != FP_NONE && !is_function (&pass->target->nodes.data[earlier], node->id);)
          earlier = pass->target->nodes.data[earlier].parent;
      placed[id] = earlier != FP_NONE ? earlier : copy_frame (pass, placed[node->parent], node);
      copy_self (pass, placed[id], id);
    }
  return TRUE;
}

/* How a function's own cost divides among its callers is a guess if that of its callees is. */
static gboolean
has_estimated_self (const FpNode *nodes, FpNodeId node)
{
  return nodes[node].is_estimate
         || (nodes[node].first_child != FP_NONE && nodes[nodes[node].first_child].is_estimate);
}

static gboolean
invert (const Pass *pass, GError **error)
{
  const FpNode *nodes = pass->source->nodes.data;
  const gsize n_nodes = pass->source->nodes.len;
  FpCallTree *target = pass->target;
  g_autofree FpNodeId *groups = g_new0 (FpNodeId, n_nodes);

  if (!fp_call_tree_check_inversion (pass->source, pass->cancellable, error))
    return FALSE;

  target->is_inverted = TRUE;
  copy_self (pass, FP_ROOT_NODE, FP_ROOT_NODE);
  for (FpNodeId id = 1; id < n_nodes; id++)
    {
      groups[id] = is_group (&nodes[id]) ? copy_frame (pass, groups[nodes[id].parent], &nodes[id])
                                         : groups[nodes[id].parent];
      if (!fp_call_tree_has_self_cost (pass->source, id))
        continue;
      if (g_cancellable_set_error_if_cancelled (pass->cancellable, error))
        return FALSE;

      FpNodeId end = groups[id];
      for (FpNodeId frame = id; !is_group (&nodes[frame]); frame = nodes[frame].parent)
        end = copy_frame (
            pass, end,
            &(FpNode){ .id = nodes[frame].id,
                       .kind = nodes[frame].kind,
                       .is_estimate = frame != id && has_estimated_self (nodes, id) });
      copy_self (pass, end, id);
    }

  for (FpNodeId id = target->nodes.len - 1; id > FP_ROOT_NODE; id--)
    if (!is_group (&target->nodes.data[target->nodes.data[id].parent]))
      fp_tally_add_statistics (&target->self, target->nodes.data[id].parent, &target->self, id);
  return TRUE;
}

FpCallTree *
fp_call_tree_reshape (FpCallTree *tree,
                      const FpReshape *reshape,
                      GCancellable *cancellable,
                      GError **error)
{
  const gboolean hides
      = reshape->ungroup || reshape->n_hidden_functions > 0
        || (reshape->hidden_binaries != NULL && reshape->hidden_binaries[0] != NULL);
  const PassFunc passes[] = {
    hides ? hide : NULL,
    reshape->has_focus ? focus : NULL,
    reshape->collapse_recursion ? collapse_recursion : NULL,
    reshape->invert ? invert : NULL,
  };
  g_autoptr (FpCallTree) result = fp_call_tree_ref (tree);

  for (gsize i = 0; i < G_N_ELEMENTS (passes); i++)
    {
      if (passes[i] == NULL)
        continue;

      g_autoptr (FpCallTree) source = g_steal_pointer (&result);
      result = fp_call_tree_new (tree->recording);
      if (!passes[i](&(Pass){ source, result, reshape, cancellable }, error)
          || !fp_call_tree_seal (result, error))
        return NULL;
    }
  return g_steal_pointer (&result);
}
