#include "config.h"

#include "export/fp-callgrind-export.h"

#include "calltree/fp-call-tree-private.h"
#include "eventtypes/fp-known-types.h"
#include "export/fp-output.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const FpCallTree *tree;
  FP_COLUMN (guint32) types; /* in the order of the columns */
  /* A call graph kept as a tree of two levels: the functions, and under each its callees. An id
   * is an index into `examples`. A callee's self costs are those of the calls. */
  FpCallTree *graph;
  FP_COLUMN (FpNodeId) examples; /* a node of `tree` for each function */
  FP_COLUMN (guint8) is_nested;
  FP_COLUMN (gint64) counts; /* by node of `graph` */
  FpIndex function_by_frame;
  FpNames *names;
  FpIndex written; /* the names that the file has defined */
  GString *text;
} Export;

/* As in Callgrind, calls within another of the same function go to a function of their own, f'2.
 * Readers then count recursion once. */
static guint32
get_function (Export *export, FpNodeId node, gboolean is_nested)
{
  const FpNode *data = &export->tree->nodes.data[node];
  const guint64 kind = (guint64)data->kind << 1 | is_nested;
  const guint32 known = fp_index_lookup (&export->function_by_frame, kind, data->id);

  if (known != FP_NONE)
    return known;
  fp_index_insert (&export->function_by_frame, kind, data->id, export->examples.len);
  FP_COLUMN_APPEND (export->examples, node);
  FP_COLUMN_APPEND (export->is_nested, is_nested);
  return export->examples.len - 1;
}

static FpNodeId
add_to_graph (
    Export *export, FpNodeId parent, guint32 function, const FpTally *costs, FpNodeId node)
{
  const FpNodeId child = fp_call_tree_get_child (export->graph, parent, FP_NODE_FUNCTION, function);

  fp_tally_add_costs (&export->graph->self, child, costs, node);
  while (export->counts.len <= child)
    FP_COLUMN_APPEND (export->counts, 0);
  export->counts.data[child] += MAX (fp_call_tree_get_calls (export->tree, node), 0);
  return child;
}

static gboolean
make_graph (Export *export, GCancellable *cancellable, GError **error)
{
  const FpCallTree *tree = export->tree;
  const FpNode *nodes = tree->nodes.data;
  g_autofree FpNodeId *placed = g_new0 (FpNodeId, tree->nodes.len);
  g_autofree guint32 *n_open
      = g_new0 (guint32, fp_functions_get_count (tree->recording->functions) + 1);
  guint32 n_left;
  gsize round = 0;

  add_to_graph (export, FP_ROOT_NODE, get_function (export, FP_ROOT_NODE, FALSE), &tree->self,
                FP_ROOT_NODE);
  for (FpNodeId last = FP_ROOT_NODE, id; (id = fp_call_tree_walk (tree, last, &n_left)) != FP_NONE;
       last = id)
    {
      if (fp_poll_cancelled (++round, cancellable, error))
        return FALSE;
      for (; n_left > 0; n_left--, last = nodes[last].parent)
        if (nodes[last].kind == FP_NODE_FUNCTION)
          n_open[nodes[last].id]--;

      const guint32 function = get_function (
          export, id, nodes[id].kind == FP_NODE_FUNCTION && n_open[nodes[id].id]++ > 0);
      placed[id] = add_to_graph (export, FP_ROOT_NODE, function, &tree->self, id);
      if (nodes[id].parent != FP_ROOT_NODE)
        add_to_graph (export, placed[nodes[id].parent], function, &tree->total, id);
    }
  return fp_tally_check (&export->graph->self, error);
}

/* `key` is ob, fl or fn, each of which has its own table of names. */
static void
write_name (Export *export, const char *prefix, const char *key, const char *name)
{
  const FpNameId id = fp_names_intern (export->names, *name != '\0' ? name : "???", -1);

  g_string_append_printf (export->text, "%s%s=(%u)", prefix, key, id);
  if (fp_index_lookup (&export->written, id, key[1]) == FP_NONE)
    g_string_append_printf (export->text, " %s", fp_names_get (export->names, id));
  fp_index_insert (&export->written, id, key[1], 0);
  g_string_append_c (export->text, '\n');
}

/* Returns its line. */
static guint32
write_place (Export *export, const char *prefix, guint32 index)
{
  const FpNodeId node = export->examples.data[index];
  const FpFunction *function = fp_call_tree_get_function (export->tree, node);
  g_autofree char *name = g_strconcat (
      node != FP_ROOT_NODE ? fp_call_tree_get_name (export->tree, node) : "[unknown]",
      export->is_nested.data[index] ? "'2" : "", NULL);

  write_name (export, prefix, "ob", function != NULL ? function->binary : "");
  write_name (export, prefix, "fl", function != NULL ? function->file : "");
  write_name (export, prefix, "fn", name);
  return function != NULL ? function->line : 0;
}

/* The format has no cost below zero, and no unknown one. */
static void
write_costs (Export *export, const gint64 *costs)
{
  for (gsize i = 0; i < export->types.len; i++)
    g_string_append_printf (export->text, " %" G_GINT64_FORMAT,
                            MAX (fp_costs_get (costs, export->types.data[i]), 0));
  g_string_append_c (export->text, '\n');
}

static void
write_function (Export *export, FpNodeId id)
{
  const FpNode *nodes = export->graph->nodes.data;
  const gint64 *self = fp_call_tree_get_self (export->graph, id);
  gboolean is_used = export->examples.data[nodes[id].id] != FP_ROOT_NODE;

  for (gsize i = 0; i < export->types.len; i++)
    is_used |= fp_costs_get (self, i) > 0;
  if (!is_used)
    return;

  g_string_append_c (export->text, '\n');
  const guint32 line = write_place (export, "", nodes[id].id);
  g_string_append_printf (export->text, "%u", line);
  write_costs (export, self);
  for (FpNodeId call = nodes[id].first_child; call != FP_NONE; call = nodes[call].next_sibling)
    {
      const guint32 target = write_place (export, "c", nodes[call].id);

      /* After a count of zero, callgrind_annotate takes the costs for the caller's own. */
      g_string_append_printf (export->text, "calls=%" G_GINT64_FORMAT " %u\n%u",
                              MAX (export->counts.data[call], 1), target, line);
      write_costs (export, fp_call_tree_get_self (export->graph, call));
    }
}

static void
choose_columns (Export *export, const FpMetric *metric)
{
  const FpRecording *recording = export->tree->recording;
  const guint32 first = fp_recording_find_type (recording, metric->name);

  if (first != FP_NONE)
    FP_COLUMN_APPEND (export->types, first);
  for (guint32 type = 0; type < recording->types.len; type++)
    if (type != first)
      FP_COLUMN_APPEND (export->types, type);
}

/* Costs are whole numbers, so fractions get a column in a smaller unit. */
static char *
get_column_name (const FpRealType *type)
{
  g_autofree char *zeros = g_strnfill (type->scale, '0');

  return g_strconcat (type->name, type->scale > 0 ? "_x1" : "", zeros, NULL);
}

static char *
spell_sum (const FpRecording *recording, const FpSum *sum)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < sum->n_terms; i++)
    {
      g_autofree char *column = get_column_name (&recording->types.data[sum->terms[i].type]);
      g_autofree char *factor
          = fp_value_to_string ((FpValue){ FP_VALUE_EXACT, sum->scale, sum->terms[i].factor });
      const gboolean is_negative = *factor == '-';

      g_string_append_printf (text, "%s%s %s",
                              is_negative ? " - "
                              : i > 0     ? " + "
                                          : "",
                              factor + is_negative, column);
    }
  return g_strchug (g_string_free (text, FALSE));
}

/* The first line for a name is the only one. `formula` and `long_name` may be NULL. */
static void
write_definition (Export *export, const char *name, const char *formula, const char *long_name)
{
  const FpNameId id = fp_names_intern (export->names, name, -1);
  const gboolean has_long_name = long_name != NULL && !g_str_equal (long_name, name);

  if ((formula == NULL && !has_long_name) || fp_index_lookup (&export->written, id, 'e') != FP_NONE)
    return;
  fp_index_insert (&export->written, id, 'e', 0);
  g_string_append_printf (export->text, "event: %s", name);
  if (formula != NULL)
    g_string_append_printf (export->text, " = %s", formula);
  if (has_long_name)
    g_string_append_printf (export->text, " : %s", long_name);
  g_string_append_c (export->text, '\n');
}

static void
define_metric (Export *export, const FpMetric *metric, const char *long_name)
{
  g_autofree char *formula = spell_sum (export->tree->recording, &metric->numerator);

  write_definition (export, metric->name, formula, long_name);
}

static void
write_definitions (Export *export, const FpMetric *metric)
{
  const FpRecording *recording = export->tree->recording;

  for (guint32 type = 0; type < recording->types.len; type++)
    if (recording->types.data[type].scale > 0)
      {
        g_autoptr (FpMetric) scaled = fp_metric_new_for_type (recording, type);

        define_metric (export, scaled, recording->types.data[type].long_name);
      }
  /* Other readers would take a ratio for a sum. */
  if (fp_recording_find_type (recording, metric->name) == FP_NONE && metric->numerator.n_terms > 0
      && !fp_metric_is_ratio (metric))
    define_metric (export, metric, fp_known_types_untranslate (metric->long_name));
  for (gsize host = 0; host < recording->hosts.len; host++)
    for (gsize i = 0; i < recording->hosts.data[host].capture->definitions.len; i++)
      {
        const FpTypeDefinition *given = &recording->hosts.data[host].capture->definitions.data[i];

        write_definition (export, given->name, given->formula, given->long_name);
      }
  for (gsize i = 0; i < recording->types.len; i++)
    write_definition (export, recording->types.data[i].name, NULL,
                      recording->types.data[i].long_name);
}

static gboolean
has_estimates (const FpCallTree *tree)
{
  for (gsize i = 0; i < tree->nodes.len; i++)
    if (tree->nodes.data[i].is_estimate)
      return TRUE;
  return FALSE;
}

const char *
fp_export_callgrind_get_warning (const FpCallTree *tree)
{
  return has_estimates (tree)
             ? _ ("The export is of the flame graph, parts of which are estimates. Self costs are "
                  "exact, but the costs of some calls may differ from the profile's.")
             : NULL;
}

static void
write_header (Export *export, const FpMetric *metric)
{
  g_string_append (export->text, "# callgrind format\nversion: 1\ncreator: flamepath\n");
  if (export->tree->calls_type == FP_NONE)
    g_string_append (export->text, "desc: Calls: not counted\n");
  if (has_estimates (export->tree))
    g_string_append (export->text, "desc: Costs of calls: partly estimated\n");
  g_string_append (export->text, "positions: line\n");
  write_definitions (export, metric);
  g_string_append (export->text, "events:");
  for (gsize i = 0; i < export->types.len; i++)
    {
      g_autofree char *column
          = get_column_name (&export->tree->recording->types.data[export->types.data[i]]);

      g_string_append_printf (export->text, " %s", column);
    }
  g_string_append_c (export->text, '\n');
}

static void
export_clear (Export *export)
{
  FP_COLUMN_CLEAR (export->types);
  FP_COLUMN_CLEAR (export->examples);
  FP_COLUMN_CLEAR (export->is_nested);
  FP_COLUMN_CLEAR (export->counts);
  fp_index_clear (&export->function_by_frame);
  fp_index_clear (&export->written);
  fp_call_tree_unref (export->graph);
  fp_names_free (export->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Export, export_clear)

gboolean
fp_export_callgrind (GOutputStream *stream,
                     const FpCallTree *tree,
                     const FpMetric *metric,
                     GCancellable *cancellable,
                     GError **error)
{
  g_auto (Export) export
      = { tree, .graph = fp_call_tree_new (tree->recording), .names = fp_names_new () };
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  export.text = output.text;
  if (!make_graph (&export, cancellable, error))
    return FALSE; /* NOLINT(clang-analyzer-unix.Malloc): it does not see the cleanup */
  choose_columns (&export, metric);
  write_header (&export, metric);
  for (FpNodeId id = 1; id < export.graph->nodes.len && fp_output_drain (&output); id++)
    if (export.graph->nodes.data[id].depth == 1)
      write_function (&export, id);
  g_string_append (output.text, "\ntotals:");
  write_costs (&export, fp_call_tree_get_total (tree, FP_ROOT_NODE));
  return fp_output_finish (&output, error);
}
