#include "cli/reports/fp-tree-report.h"

#include "cli/reports/fp-print.h"
#include "cli/reports/fp-tree-order.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpCallTree *tree;
  const FpMetric *metric;
  GArray *entries;
  double min_share;
} Listing;

static FpValue
get_total (FpNodeId node, gconstpointer data)
{
  const Listing *listing = data;

  return fp_metric_evaluate (listing->metric, fp_call_tree_get_total (listing->tree, node));
}

static FpValue
get_self (const Listing *listing, const FpListedNode *entry)
{
  return fp_metric_evaluate (listing->metric, fp_call_tree_get_self (listing->tree, entry->node));
}

static void
print_text (FpOutput *output, gconstpointer data)
{
  const Listing *listing = data;
  const FpValue whole = g_array_index (listing->entries, FpListedNode, 0).weight;
  const gboolean with_calls = fp_call_tree_get_calls (listing->tree, FP_ROOT_NODE) >= 0;
  const double least
      = fp_metric_is_ratio (listing->metric) ? 0 : listing->min_share * fabs (whole.number);
  guint32 hidden_depth = G_MAXUINT32;
  gulong n_hidden = 0;

  fp_print_cost_heading (output->text, with_calls, listing->metric->long_name);
  for (guint i = 0; i < listing->entries->len && fp_output_drain (output); i++)
    {
      const FpListedNode *entry = &g_array_index (listing->entries, FpListedNode, i);
      const guint32 depth = fp_call_tree_get_nodes (listing->tree)[entry->node].depth;

      if (depth <= hidden_depth)
        hidden_depth = fabs (entry->weight.number) < least ? depth : G_MAXUINT32;
      if (depth >= hidden_depth)
        {
          n_hidden++;
          continue;
        }

      const gint64 calls = fp_call_tree_get_calls (listing->tree, entry->node);
      fp_print_cost_cells (output->text, listing->metric, entry->weight, get_self (listing, entry),
                           whole, with_calls ? MAX (calls, 0) : -1);
      fp_print_indent (output->text, depth);
      g_string_append_printf (
          output->text, "%s%s\n",
          fp_call_tree_get_nodes (listing->tree)[entry->node].is_estimate ? "≈ " : "", entry->name);
    }
  fp_print_hidden_frames (output->text, n_hidden);
}

static void
add_state_times (FpJsonWriter *json, const gint64 *times)
{
  fp_json_begin_object (json, "states");
  for (int state = 0; state < FP_N_STATES; state++)
    if (times[state] > 0)
      fp_json_add_int (json, fp_state_get_key (state), times[state]);
  fp_json_end_object (json);
}

static void
add_node (FpJsonWriter *json, const Listing *listing, const FpListedNode *entry)
{
  static const char *const kinds[] = { [FP_NODE_ROOT] = "root",
                                       [FP_NODE_PROCESS] = "process",
                                       [FP_NODE_THREAD] = "thread",
                                       [FP_NODE_FUNCTION] = "function",
                                       [FP_NODE_STATE] = "state" };
  const FpCallTree *tree = listing->tree;
  const FpFunction *function = fp_call_tree_get_function (tree, entry->node);
  const gint64 *state_times = fp_call_tree_get_state_times (tree, entry->node);

  fp_json_begin_object (json, NULL);
  fp_json_add_string (json, "name", entry->node == FP_ROOT_NODE ? "all" : entry->name);
  fp_json_add_string (json, "kind", kinds[fp_call_tree_get_nodes (tree)[entry->node].kind]);
  fp_json_add_int_or_null (json, "parent", entry->parent_position,
                           entry->parent_position != FP_NONE);
  fp_json_add_costs (json, entry->weight, get_self (listing, entry),
                     fp_call_tree_get_calls (tree, entry->node));
  if (fp_call_tree_get_nodes (tree)[entry->node].is_estimate)
    fp_json_add_boolean (json, "estimate", TRUE);
  if (function != NULL)
    {
      const FpStatistic *statistics[FP_N_CALL_TIMES];

      for (int time = 0; time < FP_N_CALL_TIMES; time++)
        statistics[time] = fp_call_tree_get_statistic (tree, entry->node, time);
      fp_json_add_place (json, function);
      fp_json_add_statistics (json, fp_call_tree_get_recording (tree), statistics);
    }
  if (fp_call_tree_get_nodes (tree)[entry->node].kind == FP_NODE_THREAD)
    fp_json_add_int (json, "thread_id", fp_call_tree_get_nodes (tree)[entry->node].id);
  if (state_times != NULL)
    add_state_times (json, state_times);
  fp_json_end_object (json);
}

/* A flat list, since JSON parsers refuse the nesting of deep stacks. */
static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const Listing *listing = data;

  fp_json_add_string (json, "metric", listing->metric->name);
  fp_json_begin_array (json, "nodes");
  for (guint i = 0; i < listing->entries->len && fp_output_drain (output); i++)
    add_node (json, listing, &g_array_index (listing->entries, FpListedNode, i));
  fp_json_end_array (json);
}

gboolean
fp_report_tree (const FpDestination *output,
                const FpMetric *metric,
                const FpCallTree *tree,
                double min_share,
                GError **error)
{
  g_autoptr (GArray) entries = fp_list_tree (tree, get_total, &(Listing){ tree, metric });

  return fp_destination_report (output, &(FpReport){ print_text, print_json },
                                &(Listing){ tree, metric, entries, min_share }, error);
}
