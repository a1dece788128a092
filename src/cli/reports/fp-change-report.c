#include "cli/reports/fp-change-report.h"

#include "cli/reports/fp-print.h"
#include "cli/reports/fp-tree-order.h"

#include <glib/gi18n.h>

#define VALUE_WIDTH 13
#define FRACTION_WIDTH 8

typedef struct
{
  const FpMetric *metric;
  gboolean is_normalized;
  const GArray *rows;
  const FpComparison *comparison;
  double min_share;
} Listing;

static void
print_headings (GString *line, const char *before, const char *after)
{
  fp_print_cell (line, VALUE_WIDTH, before);
  fp_print_cell (line, VALUE_WIDTH, after);
  fp_print_cell (line, VALUE_WIDTH, _ ("Change"));
  fp_print_cell (line, FRACTION_WIDTH, "");
}

static void
print_change (GString *line, const FpMetric *metric, const FpChange *change)
{
  g_autofree char *before = fp_metric_format (metric, change->before);
  g_autofree char *after = fp_metric_format (metric, change->after);
  g_autofree char *difference = fp_change_format_difference (change, metric);
  g_autofree char *fraction = fp_change_format_fraction (change);

  fp_print_cell (line, VALUE_WIDTH, before);
  fp_print_cell (line, VALUE_WIDTH, after);
  fp_print_cell (line, VALUE_WIDTH, difference);
  fp_print_cell (line, FRACTION_WIDTH, fraction);
}

static void
begin_list (FpJsonWriter *json, const Listing *listing, const char *key)
{
  fp_json_add_string (json, "metric", listing->metric->name);
  fp_json_add_boolean (json, "normalized", listing->is_normalized);
  fp_json_begin_array (json, key);
}

static void
add_side (FpJsonWriter *json, FpValue self, FpValue total, FpValue calls)
{
  fp_json_add_value (json, "self", self);
  fp_json_add_value (json, "total", total);
  fp_json_add_value (json, "calls", calls);
}

static void
add_costs (FpJsonWriter *json, const FpFunctionChange *row)
{
  add_side (json, row->self.after, row->total.after, row->calls.after);
  fp_json_begin_object (json, "before");
  add_side (json, row->self.before, row->total.before, row->calls.before);
  fp_json_end_object (json);
  fp_json_begin_object (json, "change");
  add_side (json, row->self.difference, row->total.difference, row->calls.difference);
  fp_json_end_object (json);
}

/* Of the kind that sorts by its `number`, whatever the metric. */
static FpValue
get_size (FpNodeId node, gconstpointer comparison)
{
  const FpChange change = fp_comparison_get_total (comparison, node);

  return (FpValue){ FP_VALUE_RATIO, .number = fmax (fabs (fp_change_get_amount (&change)), 0) };
}

static double
get_larger_side (const FpChange *change)
{
  return fmax (fabs (change->before.number), fabs (change->after.number));
}

static void
print_tree_text (FpOutput *output, gconstpointer data)
{
  const Listing *listing = data;
  const FpComparison *comparison = listing->comparison;
  const FpChange whole = fp_comparison_get_total (comparison, FP_ROOT_NODE);
  const double least
      = fp_metric_is_ratio (listing->metric) ? 0 : listing->min_share * get_larger_side (&whole);
  guint32 hidden_depth = G_MAXUINT32;
  gulong n_hidden = 0;

  print_headings (output->text, _ ("Before"), _ ("After"));
  g_string_append_printf (output->text, "%s\n", listing->metric->long_name);
  for (guint i = 0; i < listing->rows->len && fp_output_drain (output); i++)
    {
      const FpListedNode *entry = &g_array_index (listing->rows, FpListedNode, i);
      const guint32 depth = fp_call_tree_get_nodes (comparison->after.tree)[entry->node].depth;
      const FpChange change = fp_comparison_get_total (comparison, entry->node);

      if (depth <= hidden_depth)
        hidden_depth = get_larger_side (&change) < least ? depth : G_MAXUINT32;
      n_hidden += depth >= hidden_depth;
      if (depth >= hidden_depth)
        continue;
      print_change (output->text, listing->metric, &change);
      fp_print_indent (output->text, depth);
      g_string_append_printf (output->text, "%s\n", entry->name);
    }
  fp_print_hidden_frames (output->text, n_hidden);
}

static void
print_tree_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const Listing *listing = data;
  const FpComparison *comparison = listing->comparison;

  begin_list (json, listing, "nodes");
  for (guint i = 0; i < listing->rows->len && fp_output_drain (output); i++)
    {
      const FpListedNode *entry = &g_array_index (listing->rows, FpListedNode, i);

      fp_json_begin_object (json, NULL);
      fp_json_add_string (json, "name", entry->node == FP_ROOT_NODE ? "all" : entry->name);
      fp_json_add_int_or_null (json, "parent", entry->parent_position,
                               entry->parent_position != FP_NONE);
      add_costs (json, &(FpFunctionChange){
                           .self = fp_comparison_get_self (comparison, entry->node),
                           .total = fp_comparison_get_total (comparison, entry->node),
                           .calls = fp_change_of_counts (
                               fp_call_tree_get_calls (comparison->before.tree, entry->node),
                               fp_call_tree_get_calls (comparison->after.tree, entry->node)) });
      fp_json_end_object (json);
    }
  fp_json_end_array (json);
}

gboolean
fp_report_comparison (const FpDestination *output,
                      const FpMetric *metric,
                      const FpComparison *comparison,
                      double min_share,
                      GError **error)
{
  g_autoptr (GArray) entries = fp_list_tree (comparison->after.tree, get_size, comparison);

  return fp_destination_report (
      output, &(FpReport){ print_tree_text, print_tree_json },
      &(Listing){ metric, comparison->is_normalized, entries, comparison, min_share }, error);
}

static void
print_functions_text (FpOutput *output, gconstpointer data)
{
  const Listing *listing = data;

  print_headings (output->text, _ ("Self Before"), _ ("Self After"));
  print_headings (output->text, _ ("Total Before"), _ ("Total After"));
  g_string_append_printf (output->text, "%s\n", _ ("Function"));
  for (guint i = 0; i < listing->rows->len && fp_output_drain (output); i++)
    {
      const FpFunctionChange *row = &g_array_index (listing->rows, FpFunctionChange, i);

      print_change (output->text, listing->metric, &row->self);
      print_change (output->text, listing->metric, &row->total);
      g_string_append_printf (output->text, "%s\n", row->name);
    }
}

static void
print_functions_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const Listing *listing = data;

  begin_list (json, listing, "functions");
  for (guint i = 0; i < listing->rows->len && fp_output_drain (output); i++)
    {
      const FpFunctionChange *row = &g_array_index (listing->rows, FpFunctionChange, i);

      fp_json_begin_object (json, NULL);
      fp_json_add_string (json, "name", row->name);
      fp_json_add_string (json, "binary", *row->binary != '\0' ? row->binary : NULL);
      add_costs (json, row);
      fp_json_end_object (json);
    }
  fp_json_end_array (json);
}

gboolean
fp_report_function_changes (const FpDestination *output,
                            const FpMetric *metric,
                            const FpProfileChanges *changes,
                            GError **error)
{
  return fp_destination_report (output, &(FpReport){ print_functions_text, print_functions_json },
                                &(Listing){ metric, changes->is_normalized, changes->rows }, error);
}
