#include "export/fp-folded.h"

#include "calltree/fp-call-tree-private.h"
#include "export/fp-output.h"

#include <glib/gi18n.h>

/* The format has no place for a binary: "gzip+0x4290" is written "0x4290". */
static char *
fold_name (const FpCallTree *tree, FpNodeId node)
{
  const FpFunction *function = fp_call_tree_get_function (tree, node);
  const char *name = fp_call_tree_get_name (tree, node);
  const char *plus = function != NULL && function->is_unnamed ? strrchr (name, '+') : NULL;

  return g_strdelimit (g_strdup (plus != NULL ? plus + 1 : name), ";", ':');
}

/* Functions of one name in two binaries make one line, so the stacks are first merged by their
 * folded names: a tree whose function ids are ids in `names`. The costs are those of `costs`,
 * which has the same nodes as `tree`. */
static FpCallTree *
merge_by_name (const FpCallTree *tree, const FpCallTree *costs, FpNames *names)
{
  FpCallTree *merged = fp_call_tree_new (costs->recording);
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, tree->nodes.len);

  for (FpNodeId node = 1; node < tree->nodes.len; node++)
    {
      g_autofree char *name = fold_name (tree, node);

      placed[node] = fp_call_tree_get_child (merged, placed[tree->nodes.data[node].parent],
                                             FP_NODE_FUNCTION, fp_names_intern (names, name, -1));
      fp_tally_add_costs (&merged->self, placed[node], &costs->self, node);
    }

  /* Samples with no stack still have weight. */
  const FpNodeId stackless = fp_call_tree_get_child (merged, FP_ROOT_NODE, FP_NODE_FUNCTION,
                                                     fp_names_intern (names, "[unknown]", -1));
  fp_tally_add_costs (&merged->self, stackless, &costs->self, FP_ROOT_NODE);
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

/* What the lines are made from. */
typedef struct
{
  const FpCallTree *after;
  const FpCallTree *before; /* NULL for one value a line */
  const FpNames *names;
  const FpYardstick *yardstick;
} Source;

static void
append_value (GString *text, FpValue value)
{
  g_autofree char *digits = fp_value_to_string (value);

  g_string_append_printf (text, " %s", digits != NULL ? digits : "0");
}

static gboolean
push_line (GArray *pending, const Source *source, FpNodeId node, gsize prefix_length)
{
  const gint64 *costs = fp_call_tree_get_self (source->after, node);
  const FpChange change
      = source->before != NULL
            ? fp_yardstick_measure (source->yardstick, fp_call_tree_get_self (source->before, node),
                                    costs)
            : (FpChange){ .after = fp_metric_evaluate (source->yardstick->after, costs) };

  if (fabs (change.before.number) > 0 || fabs (change.after.number) > 0)
    {
      GString *text
          = g_string_new (fp_names_get (source->names, source->after->nodes.data[node].id));

      if (source->before != NULL)
        append_value (text, change.before);
      append_value (text, change.after);

      const Part line
          = { g_string_free (g_string_append_c (text, '\n'), FALSE), prefix_length, FP_NONE };
      g_array_append_val (pending, line);
    }
  return change.before.kind != FP_VALUE_OVERFLOW && change.after.kind != FP_VALUE_OVERFLOW;
}

static gboolean
push_children (GArray *pending, const Source *source, FpNodeId parent, gsize prefix_length)
{
  const FpNode *nodes = source->after->nodes.data;
  const guint first = pending->len;

  for (FpNodeId child = nodes[parent].first_child; child != FP_NONE;
       child = nodes[child].next_sibling)
    {
      const char *name = fp_names_get (source->names, nodes[child].id);

      if (!push_line (pending, source, child, prefix_length))
        return FALSE;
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

static gboolean
write_lines (GOutputStream *stream,
             const FpCallTree *tree,
             const FpCallTree *baseline,
             const FpYardstick *yardstick,
             GCancellable *cancellable,
             GError **error)
{
  g_autoptr (FpNames) names = fp_names_new ();
  g_autoptr (FpCallTree) after = merge_by_name (tree, tree, names);
  g_autoptr (FpCallTree) before = baseline != NULL ? merge_by_name (tree, baseline, names) : NULL;
  const Source source = { after, before, names, yardstick };
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Part));
  g_autoptr (GString) line = g_string_new (NULL);
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  g_array_set_clear_func (pending, clear_part);

  gboolean fits = !after->self.overflowed && (before == NULL || !before->self.overflowed)
                  && push_children (pending, &source, FP_ROOT_NODE, 0);
  while (fits && pending->len > 0 && fp_output_drain (&output))
    {
      const Part part = g_array_index (pending, Part, pending->len - 1);

      g_string_append (g_string_truncate (line, part.prefix_length), part.key);
      g_array_set_size (pending, pending->len - 1);
      if (part.below == FP_NONE)
        g_string_append_len (output.text, line->str, line->len);
      else
        fits = push_children (pending, &source, part.below, line->len);
    }
  if (!fits)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("A value of “%s” overflows 64 bits"),
                   yardstick->after->name);
      return FALSE;
    }
  return fp_output_finish (&output, error);
}

gboolean
fp_export_folded (GOutputStream *stream,
                  const FpCallTree *tree,
                  const FpMetric *metric,
                  GCancellable *cancellable,
                  GError **error)
{
  return write_lines (stream, tree, NULL, &(FpYardstick){ .after = metric }, cancellable, error);
}

gboolean
fp_export_folded_comparison (GOutputStream *stream,
                             const FpComparison *comparison,
                             GCancellable *cancellable,
                             GError **error)
{
  return write_lines (stream, comparison->after.tree, comparison->before.tree,
                      &comparison->yardstick, cancellable, error);
}
