#include "calltree/fp-profile.h"
#include "cli/fp-commands.h"
#include "cli/fp-print.h"

#include <glib/gi18n.h>

typedef struct
{
  guint32 index;
  const FpFunction *function;
  FpValue self;
  FpValue total;
} Row;

typedef struct
{
  const FpInvocation *call;
  const FpProfile *profile;
  GArray *rows;
} Table;

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const Row *first = a;
  const Row *second = b;
  int order = fp_value_compare_descending (first->self, second->self);

  if (order == 0)
    order = fp_value_compare_descending (first->total, second->total);
  return order != 0 ? order : strcmp (first->function->name, second->function->name);
}

static GArray *
sort_rows (const FpInvocation *call, const FpProfile *profile)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint32 i = 0; i < fp_profile_get_n_rows (profile); i++)
    {
      const Row row = {
        i,
        fp_functions_get (call->recording->functions, fp_profile_get_function (profile, i)),
        fp_metric_evaluate (call->metric, fp_profile_get_self (profile, i)),
        fp_metric_evaluate (call->metric, fp_profile_get_total (profile, i)),
      };
      g_array_append_val (rows, row);
    }
  g_array_sort (rows, compare_rows);
  return rows;
}

static void
print_text (FpOutput *output, gconstpointer data)
{
  const Table *table = data;
  const FpMetric *metric = table->call->metric;
  const FpValue whole = fp_metric_evaluate (metric, fp_profile_get_sum (table->profile));

  fp_print_cost_heading (output->text,
                         fp_recording_find_type (table->call->recording, FP_TYPE_CALLS) != FP_NONE,
                         _ ("Function"));
  for (guint i = 0; i < table->rows->len && fp_output_drain (output); i++)
    {
      const Row *row = &g_array_index (table->rows, Row, i);

      fp_print_cost_cells (output->text, metric, row->total, row->self, whole,
                           fp_profile_get_calls (table->profile, row->index));
      g_string_append (output->text, row->function->name);
      if (*row->function->binary != '\0')
        {
          g_autofree char *binary = g_path_get_basename (row->function->binary);
          g_string_append_printf (output->text, "  (%s)", binary);
        }
      g_string_append_c (output->text, '\n');
    }
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const Table *table = data;

  fp_json_add_string (json, "metric", table->call->metric->name);
  fp_json_begin_array (json, "functions");
  for (guint i = 0; i < table->rows->len && fp_output_drain (output); i++)
    {
      const Row *row = &g_array_index (table->rows, Row, i);
      const FpStatistic *statistics[FP_N_CALL_TIMES];

      for (int time = 0; time < FP_N_CALL_TIMES; time++)
        statistics[time] = fp_profile_get_statistic (table->profile, row->index, time);
      fp_json_begin_object (json, NULL);
      fp_json_add_string (json, "name", row->function->name);
      fp_json_add_costs (json, row->total, row->self,
                         fp_profile_get_calls (table->profile, row->index));
      fp_json_add_place (json, row->function);
      fp_json_add_statistics (json, table->call->recording, statistics);
      fp_json_end_object (json);
    }
  fp_json_end_array (json);
}

gboolean
fp_functions_command (FpInvocation *call, GError **error)
{
  const FpSyntax syntax
      = { FP_FORMAT_TEXT | FP_FORMAT_JSON, FP_TAKES_THREADS | FP_TAKES_RANGE | FP_TAKES_METRIC };

  if (!fp_invocation_parse (call, &syntax, error) || !fp_invocation_load (call, error))
    return FALSE;

  const FpTreeQuery query = fp_invocation_get_query (call, FP_GROUP_NONE);
  g_autoptr (FpCallTree) tree = fp_aggregate (call->recording, &query, NULL, error);
  if (tree == NULL || !fp_check_overflow (tree, call->metric, error))
    return FALSE;
  fp_warn_if_empty (tree);

  g_autoptr (FpProfile) profile = fp_profile_new (tree, NULL, error);
  if (profile == NULL)
    return FALSE;

  g_autoptr (GArray) rows = sort_rows (call, profile);
  return fp_invocation_report (call, &(FpReport){ print_text, print_json },
                               &(Table){ call, profile, rows }, error);
}
