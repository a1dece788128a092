#include "calltree/fp-comparison.h"

#include "calltree/fp-call-tree-private.h"

typedef struct
{
  FpCallTree *before;
  FpCallTree *after;
  GHashTable *name_ids; /* indices into the trees' `names` */
  gboolean names_hosts;
  FpIndex *pairs; /* (parent, key) -> node */
} Pairing;

static guint32
intern (const Pairing *pairing, const char *name)
{
  GPtrArray *names = pairing->after->names;
  gpointer id;

  if (g_hash_table_lookup_extended (pairing->name_ids, name, NULL, &id))
    return GPOINTER_TO_UINT (id);
  g_ptr_array_add (names, g_strdup (name));
  g_hash_table_insert (pairing->name_ids, names->pdata[names->len - 1],
                       GUINT_TO_POINTER (names->len - 1));
  return names->len - 1;
}

static gboolean
is_group (const FpNode *node)
{
  return node->kind == FP_NODE_THREAD || node->kind == FP_NODE_PROCESS;
}

/* The name by which the node pairs: that of a thread or a process lacks its id. */
static guint32
get_key (const Pairing *pairing, const FpCallTree *tree, FpNodeId id)
{
  const FpRecording *recording = tree->recording;
  const FpNode *node = &tree->nodes.data[id];

  if (!is_group (node))
    return intern (pairing, fp_call_tree_get_name (tree, id));

  /* Two lone threads pair whatever their names, which can be just those of two files. */
  if (pairing->before->recording->threads.len == 1 && pairing->after->recording->threads.len == 1)
    return intern (pairing, pairing->after->recording->threads.data[0].key);

  const gboolean is_thread = node->kind == FP_NODE_THREAD;
  const guint32 host = is_thread ? recording->threads.data[node->id].host
                                 : recording->processes.data[node->id].host;
  const char *name = is_thread ? recording->threads.data[node->id].name
                               : recording->processes.data[node->id].name;
  g_autofree char *key
      = g_strconcat (pairing->names_hosts ? recording->hosts.data[host].name : "",
                     pairing->names_hosts ? ":" : "", *name != '\0' ? name : "unnamed", NULL);
  return intern (pairing, key);
}

/* The two trees grow in step, so a pair has one id. */
static FpNodeId
place (const Pairing *pairing, FpNodeId parent, guint32 key, const FpNode *node, gboolean is_after)
{
  FpCallTree *after = pairing->after;
  FpNodeId id = fp_index_lookup (pairing->pairs, parent, key);
  const gboolean keeps_id = node->kind == FP_NODE_STATE || (is_after && node->kind != FP_NODE_NAME);

  if (id == FP_NONE)
    {
      id = fp_call_tree_add_child (pairing->before, parent, FP_NODE_NAME, key);
      fp_call_tree_add_child (after, parent, keeps_id ? node->kind : FP_NODE_NAME,
                              keeps_id ? node->id : key);
      fp_index_insert (pairing->pairs, parent, key, id);
    }
  else if (is_after && is_group (node))
    {
      /* Several threads are no longer the one whose id the first would show. */
      after->nodes.data[id].kind = FP_NODE_NAME;
      after->nodes.data[id].id = key;
    }
  if (!is_after && node->kind != FP_NODE_NAME)
    {
      pairing->before->nodes.data[id].kind = node->kind;
      pairing->before->nodes.data[id].id = node->id;
    }
  return id;
}

/* `n_known` gets how many of the source's nodes found their place already there. */
static gboolean
add_side (const Pairing *pairing,
          const FpCallTree *source,
          FpCallTree *target,
          gsize *n_known,
          GCancellable *cancellable,
          GError **error)
{
  const gsize n_old = target->nodes.len;
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, source->nodes.len);
  g_auto (FpIndex) keys = { 0 };

  target->is_inverted = source->is_inverted;
  for (FpNodeId id = 0; id < source->nodes.len; id++)
    {
      const FpNode *node = &source->nodes.data[id];

      if (fp_poll_cancelled (id, cancellable, error))
        return FALSE;
      if (id != FP_ROOT_NODE)
        {
          if (fp_index_lookup (&keys, node->kind, node->id) == FP_NONE)
            fp_index_insert (&keys, node->kind, node->id, get_key (pairing, source, id));
          placed[id]
              = place (pairing, placed[node->parent], fp_index_lookup (&keys, node->kind, node->id),
                       node, target == pairing->after);
          *n_known += placed[id] < n_old;
        }
      /* A change is no surer than either side. */
      target->nodes.data[placed[id]].is_estimate |= node->is_estimate;
      pairing->after->nodes.data[placed[id]].is_estimate |= node->is_estimate;
      fp_tally_add_costs (&target->self, placed[id], &source->self, id);
      if (target == pairing->after)
        fp_tally_add_statistics (&target->self, placed[id], &source->self, id);
    }
  return TRUE;
}

FpComparison *
fp_comparison_new (const FpSide *before,
                   const FpSide *after,
                   gboolean normalize,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (FpComparison) self = g_atomic_rc_box_new0 (FpComparison);
  g_autoptr (GHashTable) name_ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (FpIndex) pairs = { 0 };
  const Pairing pairing
      = { fp_call_tree_new (before->tree->recording), fp_call_tree_new (after->tree->recording),
          name_ids, before->tree->recording->hosts.len > 1 && after->tree->recording->hosts.len > 1,
          &pairs };
  gsize n_paired = 0;

  pairing.after->names = g_ptr_array_new_with_free_func (g_free);
  pairing.before->names = g_ptr_array_ref (pairing.after->names);
  self->before = (FpSide){ pairing.before, fp_metric_ref (before->metric) };
  self->after = (FpSide){ pairing.after, fp_metric_ref (after->metric) };
  if (!add_side (&pairing, after->tree, pairing.after, &n_paired, cancellable, error)
      || !add_side (&pairing, before->tree, pairing.before, &n_paired, cancellable, error)
      || !fp_call_tree_seal (pairing.before, error) || !fp_call_tree_seal (pairing.after, error))
    return NULL;

  self->is_disjoint = n_paired == 0 && before->tree->nodes.len > 1 && after->tree->nodes.len > 1;
  self->is_normalized = normalize;
  self->yardstick = (FpYardstick){ before->metric, after->metric, 1 };
  if (normalize)
    fp_yardstick_normalize (&self->yardstick, fp_call_tree_get_total (pairing.before, FP_ROOT_NODE),
                            fp_call_tree_get_total (pairing.after, FP_ROOT_NODE));
  return g_steal_pointer (&self);
}

static void
clear_comparison (gpointer data)
{
  FpComparison *self = data;

  fp_call_tree_unref (self->before.tree);
  fp_call_tree_unref (self->after.tree);
  fp_metric_unref (self->before.metric);
  fp_metric_unref (self->after.metric);
}

FpComparison *
fp_comparison_ref (FpComparison *comparison)
{
  return g_atomic_rc_box_acquire (comparison);
}

void
fp_comparison_unref (FpComparison *comparison)
{
  g_atomic_rc_box_release_full (comparison, clear_comparison);
}

static FpChange
measure (const FpComparison *comparison,
         FpNodeId node,
         const gint64 *(*get_costs) (const FpCallTree *, FpNodeId))
{
  const FpCallTree *before = comparison->before.tree, *after = comparison->after.tree;
  FpChange change = fp_yardstick_measure (&comparison->yardstick, get_costs (before, node),
                                          get_costs (after, node));

  change.presence = fp_yardstick_find_presence (
      &comparison->yardstick, fp_call_tree_get_total (before, node), before->self.n_types,
      fp_call_tree_get_total (after, node), after->self.n_types);
  return change;
}

FpChange
fp_comparison_get_self (const FpComparison *comparison, FpNodeId node)
{
  return measure (comparison, node, fp_call_tree_get_self);
}

FpChange
fp_comparison_get_total (const FpComparison *comparison, FpNodeId node)
{
  return measure (comparison, node, fp_call_tree_get_total);
}
