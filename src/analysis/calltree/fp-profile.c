#include "calltree/fp-profile-private.h"

FpProfile *
fp_profile_new_empty (FpCallTree *tree, const gint64 *sum)
{
  FpProfile *profile = g_atomic_rc_box_new0 (FpProfile);

  profile->tree = fp_call_tree_ref (tree);
  profile->sum = fp_costs_to_array (sum, tree->self.n_types);
  fp_tally_init (&profile->self, tree->recording);
  fp_tally_init (&profile->total, tree->recording);
  return profile;
}

guint32
fp_profile_get_row (FpProfile *profile, FpFunctionId function)
{
  const guint32 known = fp_profile_find_row (profile, function);

  if (known != FP_NONE)
    return known;
  fp_index_insert (&profile->row_by_function, function, 0, profile->functions.len);
  FP_COLUMN_APPEND (profile->functions, function);
  fp_tally_add_row (&profile->total);
  return fp_tally_add_row (&profile->self);
}

/* Which row each node of the tree counts for. */
typedef struct
{
  const guint32 *groups; /* by function; NULL for a row each */
  FpFunctionId focus;    /* or FP_NONE. Only the calls from or to it count */
  FpCallSide direction;
} Selection;

static guint32
select_key (const Selection *selection, const FpNode *nodes, FpNodeId id)
{
  const FpNode *node = &nodes[id];

  if (node->kind != FP_NODE_FUNCTION)
    return FP_NONE;
  if (selection->focus == FP_NONE)
    return selection->groups != NULL ? selection->groups[node->id] : node->id;

  const FpNode *parent = &nodes[node->parent];
  if (parent->kind != FP_NODE_FUNCTION)
    return FP_NONE;
  if (selection->direction == FP_CALLERS)
    return node->id == selection->focus ? parent->id : FP_NONE;
  return parent->id == selection->focus ? node->id : FP_NONE;
}

static gboolean
add_tree (FpProfile *profile, const Selection *selection, GCancellable *cancellable, GError **error)
{
  const FpCallTree *tree = profile->tree;
  const FpNode *nodes = tree->nodes.data;
  /* By key: how often it is on the stack of the node in hand. */
  g_autofree guint32 *n_open = g_new0 (
      guint32,
      MAX (fp_functions_get_count (tree->recording->functions), profile->functions.len) + 1);
  guint32 n_left, key;
  gsize round = 0;

  for (FpNodeId last = FP_ROOT_NODE, id; (id = fp_call_tree_walk (tree, last, &n_left)) != FP_NONE;
       last = id)
    {
      if (fp_poll_cancelled (++round, cancellable, error))
        return FALSE;
      for (; n_left > 0; n_left--, last = nodes[last].parent)
        if ((key = select_key (selection, nodes, last)) != FP_NONE)
          n_open[key]--;

      /* A wait is its function's own. */
      const gboolean is_wait = nodes[id].kind != FP_NODE_FUNCTION;
      key = select_key (selection, nodes, is_wait ? nodes[id].parent : id);
      if (key == FP_NONE)
        continue;

      const guint32 row = fp_profile_get_row (profile, key);
      fp_tally_add_costs (&profile->self, row, &tree->self, id);
      if (is_wait)
        continue;
      fp_tally_add_statistics (&profile->self, row, &tree->self, id);
      if (n_open[key]++ == 0)
        fp_tally_add_costs (&profile->total, row, &tree->total, id);
    }
  return TRUE;
}

/* Takes `profile`. */
static FpProfile *
check_sums (FpProfile *profile, GError **error)
{
  if (fp_tally_check (&profile->self, error) && fp_tally_check (&profile->total, error))
    return profile;
  fp_profile_unref (profile);
  return NULL;
}

FpProfile *
fp_profile_new (const FpCallTree *tree, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpProfile) profile
      = fp_profile_new_empty ((FpCallTree *)tree, fp_call_tree_get_total (tree, FP_ROOT_NODE));

  if (!add_tree (profile, &(Selection){ .focus = FP_NONE }, cancellable, error))
    return NULL;
  return check_sums (g_steal_pointer (&profile), error);
}

static void
add_graphs (FpProfile *profile, FpThreadId id)
{
  const FpRecording *recording = profile->tree->recording;
  const FpThreadInfo *thread = &recording->threads.data[id];

  for (gsize i = 0; i < thread->data->graphs.len; i++)
    FP_COLUMN_APPEND (
        profile->graphs,
        (FpGraphView){ &thread->data->graphs.data[i], &recording->hosts.data[thread->host],
                       fp_functions_get_by_frame (recording->functions, thread->host) });
}

FpProfile *
fp_profile_new_for_tree (const FpCallTree *tree,
                         const FpTreeQuery *query,
                         GCancellable *cancellable,
                         GError **error)
{
  FpProfile *profile = fp_profile_new (tree, cancellable, error);
  const gsize n_threads = query->threads != NULL ? query->n_threads : tree->recording->threads.len;

  if (profile == NULL || query->spans != NULL)
    return profile;
  for (gsize i = 0; i < n_threads; i++)
    add_graphs (profile, query->threads != NULL ? query->threads[i] : i);
  if (profile->graphs.len > 0)
    fp_profile_read_graphs (profile);
  return check_sums (profile, error);
}

FpProfile *
fp_profile_new_for_query (FpRecording *recording,
                          const FpTreeQuery *query,
                          GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (FpCallTree) tree = fp_aggregate (recording, query, cancellable, error);

  return tree != NULL ? fp_profile_new_for_tree (tree, query, cancellable, error) : NULL;
}

FpProfile *
fp_profile_group (const FpProfile *profile,
                  const guint32 *group_by_function,
                  guint32 n_groups,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (FpProfile) groups = fp_profile_new_empty (profile->tree, profile->sum);

  for (guint32 group = 0; group < n_groups; group++)
    fp_profile_get_row (groups, group);
  if (!add_tree (groups, &(Selection){ group_by_function, FP_NONE }, cancellable, error))
    return NULL;
  for (guint32 group = 0; group < n_groups; group++)
    fp_profile_reset_graph_types (profile, &groups->total, group, FP_COST_UNKNOWN);
  return check_sums (g_steal_pointer (&groups), error);
}

FpProfile *
fp_profile_find_neighbors (const FpProfile *profile,
                           FpFunctionId function,
                           FpCallSide direction,
                           GCancellable *cancellable,
                           GError **error)
{
  const guint32 row = fp_profile_find_row (profile, function);
  g_autoptr (FpProfile) neighbors = fp_profile_new_empty (
      profile->tree, row != FP_NONE ? fp_profile_get_total (profile, row) : profile->sum);

  if (!add_tree (neighbors, &(Selection){ NULL, function, direction }, cancellable, error))
    return NULL;
  if (profile->graphs.len > 0)
    fp_profile_read_graph_neighbors (profile, function, direction, neighbors);
  return check_sums (g_steal_pointer (&neighbors), error);
}

static void
clear_profile (gpointer data)
{
  FpProfile *profile = data;

  FP_COLUMN_CLEAR (profile->functions);
  fp_tally_clear (&profile->self);
  fp_tally_clear (&profile->total);
  g_free (profile->sum);
  fp_index_clear (&profile->row_by_function);
  FP_COLUMN_CLEAR (profile->graphs);
  g_free (profile->is_graph_type);
  g_free (profile->cycle_by_row);
  g_clear_pointer (&profile->cycles, fp_profile_unref);
  fp_call_tree_unref (profile->tree);
}

FpProfile *
fp_profile_ref (FpProfile *profile)
{
  return g_atomic_rc_box_acquire (profile);
}

void
fp_profile_unref (FpProfile *profile)
{
  g_atomic_rc_box_release_full (profile, clear_profile);
}

guint32
fp_profile_get_n_rows (const FpProfile *profile)
{
  return profile->functions.len;
}

FpFunctionId
fp_profile_get_function (const FpProfile *profile, guint32 row)
{
  return profile->functions.data[row];
}

const gint64 *
fp_profile_get_self (const FpProfile *profile, guint32 row)
{
  return fp_tally_get_costs (&profile->self, row);
}

const gint64 *
fp_profile_get_total (const FpProfile *profile, guint32 row)
{
  return fp_tally_get_costs (&profile->total, row);
}

const gint64 *
fp_profile_get_sum (const FpProfile *profile)
{
  return profile->sum;
}

gint64
fp_profile_get_calls (const FpProfile *profile, guint32 row)
{
  return profile->tree->calls_type != FP_NONE
             ? fp_costs_get (fp_profile_get_self (profile, row), profile->tree->calls_type)
             : -1;
}

const FpStatistic *
fp_profile_get_statistic (const FpProfile *profile, guint32 row, FpCallTime time)
{
  return fp_tally_get_statistic (&profile->self, row, time);
}

FpCallTree *
fp_profile_get_tree (const FpProfile *profile)
{
  return profile->tree;
}

guint32
fp_profile_find_row (const FpProfile *profile, FpFunctionId function)
{
  return fp_index_lookup (&profile->row_by_function, function, 0);
}

guint32
fp_profile_get_cycle (const FpProfile *profile, guint32 row)
{
  return profile->cycle_by_row != NULL ? profile->cycle_by_row[row] : FP_NONE;
}

FpProfile *
fp_profile_get_cycles (const FpProfile *profile)
{
  return profile->cycles;
}
