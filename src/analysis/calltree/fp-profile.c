#include "calltree/fp-profile.h"

#include "calltree/fp-call-tree-private.h"

struct FpProfile
{
  FP_COLUMN (FpFunctionId) functions;
  FpTally self; /* with the statistics */
  FpTally total;
  gint64 *sum;
  guint32 calls_type;
};

typedef struct
{
  guint32 row_plus_one;
  guint32 n_open; /* how often it is on the stack of the node in hand */
} FunctionState;

static void
add_node (FpProfile *profile, const FpCallTree *tree, FpNodeId node, FunctionState *function)
{
  if (function->row_plus_one == 0)
    {
      FP_COLUMN_APPEND (profile->functions, tree->nodes.data[node].id);
      fp_tally_add_row (&profile->total);
      function->row_plus_one = fp_tally_add_row (&profile->self) + 1;
    }
  fp_tally_add_costs (&profile->self, function->row_plus_one - 1, &tree->self, node);
  fp_tally_add_statistics (&profile->self, function->row_plus_one - 1, &tree->self, node);
  if (function->n_open++ == 0)
    fp_tally_add_costs (&profile->total, function->row_plus_one - 1, &tree->total, node);
}

FpProfile *
fp_profile_new (const FpCallTree *tree, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpProfile) profile = g_atomic_rc_box_new0 (FpProfile);
  g_autofree FunctionState *functions
      = g_new0 (FunctionState, fp_functions_get_count (tree->recording->functions) + 1);
  const FpNode *nodes = tree->nodes.data;
  guint32 n_left;
  gsize round = 0;

  fp_tally_init (&profile->self, tree->recording);
  fp_tally_init (&profile->total, tree->recording);
  profile->calls_type = tree->calls_type;
  profile->sum = g_memdup2 (fp_call_tree_get_total (tree, FP_ROOT_NODE),
                            tree->self.n_types * sizeof (gint64));

  for (FpNodeId last = FP_ROOT_NODE, id; (id = fp_call_tree_walk (tree, last, &n_left)) != FP_NONE;
       last = id)
    {
      const FpNode *parent = &nodes[nodes[id].parent];

      if (fp_poll_cancelled (++round, cancellable, error))
        return NULL;
      for (; n_left > 0; n_left--, last = nodes[last].parent)
        if (nodes[last].kind == FP_NODE_FUNCTION)
          functions[nodes[last].id].n_open--;

      if (nodes[id].kind == FP_NODE_FUNCTION)
        add_node (profile, tree, id, &functions[nodes[id].id]);
      else if (parent->kind == FP_NODE_FUNCTION) /* a wait is its function's own */
        fp_tally_add_costs (&profile->self, functions[parent->id].row_plus_one - 1, &tree->self,
                            id);
    }
  if (!fp_tally_check (&profile->self, error) || !fp_tally_check (&profile->total, error))
    return NULL;
  return g_steal_pointer (&profile);
}

static void
clear_profile (gpointer data)
{
  FpProfile *profile = data;

  FP_COLUMN_CLEAR (profile->functions);
  fp_tally_clear (&profile->self);
  fp_tally_clear (&profile->total);
  g_free (profile->sum);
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
  return profile->calls_type != FP_NONE ? fp_profile_get_self (profile, row)[profile->calls_type]
                                        : -1;
}

const FpStatistic *
fp_profile_get_statistic (const FpProfile *profile, guint32 row, FpCallTime time)
{
  return fp_tally_get_statistic (&profile->self, row, time);
}
