#include "export/fp-folded.h"

#include "calltree/fp-call-tree-private.h"
#include "export/fp-output.h"

#include <glib/gi18n.h>

/* Functions of one name in two binaries make one line, so the stacks are first merged by their
 * folded names: a tree whose function ids are ids in `names`. */
static FpCallTree *
merge_by_name (const FpCallTree *tree, FpNames *names)
{
  FpCallTree *merged = fp_call_tree_new (tree->recording);
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, tree->nodes.len);

  for (FpNodeId node = 1; node < tree->nodes.len; node++)
    {
      g_autofree char *name
          = g_strdelimit (g_strdup (fp_call_tree_get_name (tree, node)), ";", ':');

      placed[node] = fp_call_tree_get_child (merged, placed[tree->nodes.data[node].parent],
                                             FP_NODE_FUNCTION, fp_names_intern (names, name, -1));
      fp_tally_add_costs (&merged->self, placed[node], &tree->self, node);
    }

  /* Samples with no stack still have weight. */
  const FpNodeId stackless = fp_call_tree_get_child (merged, FP_ROOT_NODE, FP_NODE_FUNCTION,
                                                     fp_names_intern (names, "[unknown]", -1));
  fp_tally_add_costs (&merged->self, stackless, &tree->self, FP_ROOT_NODE);
  return merged;
}

/* A node's own line, or all the lines below it. Sorting siblings by `key` sorts the lines without
 * holding them all. */
typedef struct
{
  char *key;
  gsize prefix_length;
  FpNodeId below; /* FP_NONE for a line */
} Part;

static int
compare_descending (gconstpointer a, gconstpointer b)
{
  return strcmp (((const Part *)b)->key, ((const Part *)a)->key);
}

static void
clear_part (gpointer part)
{
  g_free (((Part *)part)->key);
}

static gboolean
push_children (GArray *pending,
               const FpCallTree *tree,
               const FpNames *names,
               const FpMetric *metric,
               FpNodeId parent,
               gsize prefix_length)
{
  const FpNode *nodes = tree->nodes.data;
  const guint first = pending->len;

  for (FpNodeId child = nodes[parent].first_child; child != FP_NONE;
       child = nodes[child].next_sibling)
    {
      const char *name = fp_names_get (names, nodes[child].id);
      const FpValue value = fp_metric_evaluate (metric, fp_call_tree_get_self (tree, child));

      if (value.kind == FP_VALUE_OVERFLOW)
        return FALSE;
      if (value.kind != FP_VALUE_UNKNOWN && value.number != 0)
        {
          g_autofree char *digits = fp_value_to_string (value);
          const Part line = { g_strconcat (name, " ", digits, "\n", NULL), prefix_length, FP_NONE };
          g_array_append_val (pending, line);
        }
      if (nodes[child].first_child != FP_NONE)
        {
          const Part below = { g_strconcat (name, ";", NULL), prefix_length, child };
          g_array_append_val (pending, below);
        }
    }
  if (pending->len > first)
    qsort (&g_array_index (pending, Part, first), pending->len - first, sizeof (Part),
           compare_descending);
  return TRUE;
}

gboolean
fp_export_folded (GOutputStream *stream,
                  const FpCallTree *tree,
                  const FpMetric *metric,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (FpNames) names = fp_names_new ();
  g_autoptr (FpCallTree) merged = merge_by_name (tree, names);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Part));
  g_autoptr (GString) line = g_string_new (NULL);
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  g_array_set_clear_func (pending, clear_part);

  gboolean fits
      = !merged->self.overflowed && push_children (pending, merged, names, metric, FP_ROOT_NODE, 0);
  while (fits && pending->len > 0 && fp_output_drain (&output))
    {
      const Part part = g_array_index (pending, Part, pending->len - 1);

      g_string_append (g_string_truncate (line, part.prefix_length), part.key);
      g_array_set_size (pending, pending->len - 1);
      if (part.below == FP_NONE)
        g_string_append_len (output.text, line->str, line->len);
      else
        fits = push_children (pending, merged, names, metric, part.below, line->len);
    }
  if (!fits)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("A value of “%s” overflows 64 bits"),
                   metric->name);
      return FALSE;
    }
  return fp_output_finish (&output, error);
}
