#include "cli/reports/fp-tree-order.h"

#include "cli/reports/fp-print.h"

static int
compare_lightest_first (gconstpointer a, gconstpointer b)
{
  const FpListedNode *first = a;
  const FpListedNode *second = b;
  const int order = fp_value_compare_descending (second->weight, first->weight);

  return order != 0 ? order : strcmp (second->name, first->name);
}

GArray *
fp_list_tree (const FpCallTree *tree, FpWeighFunc weigh, gconstpointer data)
{
  const FpNode *nodes = fp_call_tree_get_nodes (tree);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (FpListedNode));
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (FpListedNode));
  const FpListedNode root = { FP_ROOT_NODE, FP_NONE, fp_call_tree_get_name (tree, FP_ROOT_NODE),
                              weigh (FP_ROOT_NODE, data) };

  g_array_append_val (pending, root);
  while (pending->len > 0)
    {
      const guint first = pending->len - 1;
      const FpListedNode entry = g_array_index (pending, FpListedNode, first);

      g_array_set_size (pending, first);
      for (FpNodeId child = nodes[entry.node].first_child; child != FP_NONE;
           child = nodes[child].next_sibling)
        {
          const FpListedNode next
              = { child, entries->len, fp_call_tree_get_name (tree, child), weigh (child, data) };
          g_array_append_val (pending, next);
        }
      qsort (&g_array_index (pending, FpListedNode, first), pending->len - first,
             sizeof (FpListedNode), compare_lightest_first);
      g_array_append_val (entries, entry);
    }
  return entries;
}
