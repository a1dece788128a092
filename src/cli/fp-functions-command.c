#include "calltree/fp-function-table.h"
#include "cli/fp-baseline-options.h"
#include "cli/fp-commands.h"
#include "cli/reports/fp-change-report.h"
#include "cli/reports/fp-print.h"
#include "export/fp-csv.h"
#include "export/fp-summary-csv.h"

#include <glib/gi18n.h>

static void
print_text (FpOutput *output, gconstpointer data)
{
  const FpFunctionTable *table = data;
  const FpMetric *metric = table->spec->metric;
  const FpValue whole = fp_metric_evaluate (metric, fp_profile_get_sum (table->spec->profile));

  fp_print_cost_heading (output->text, fp_function_table_has_column (table, FP_COLUMN_CALLS),
                         _ ("Function"));
  for (gsize i = 0; i < table->rows.len && fp_output_drain (output); i++)
    {
      const FpTableRow *row = &table->rows.data[i];
      const guint32 cycle = fp_profile_get_cycle (row->profile, row->row);

      fp_print_cost_cells (output->text, metric,
                           fp_function_table_get_value (table, row, FP_COLUMN_TOTAL),
                           fp_function_table_get_value (table, row, FP_COLUMN_SELF), whole,
                           fp_profile_get_calls (row->profile, row->row));
      g_string_append (output->text, row->name);
      if (cycle != FP_NONE)
        g_string_append_printf (output->text, " %s",
                                (const char *)table->group_names->pdata[cycle]);
      if (row->function != NULL && *row->function->binary != '\0')
        {
          g_autofree char *binary = g_path_get_basename (row->function->binary);
          g_string_append_printf (output->text, "  (%s)", binary);
        }
      g_string_append_c (output->text, '\n');
    }
}

static void
add_row (FpJsonWriter *json, const FpFunctionTable *table, const FpTableRow *row)
{
  const guint32 cycle
      = row->function != NULL ? fp_profile_get_cycle (row->profile, row->row) : row->group;
  const FpStatistic *statistics[FP_N_CALL_TIMES];

  fp_json_begin_object (json, NULL);
  fp_json_add_string (json, "name", row->name);
  fp_json_add_costs (json, fp_function_table_get_value (table, row, FP_COLUMN_TOTAL),
                     fp_function_table_get_value (table, row, FP_COLUMN_SELF),
                     fp_profile_get_calls (row->profile, row->row));
  if (cycle != FP_NONE)
    fp_json_add_int (json, "cycle", cycle + 1);
  if (row->function != NULL)
    {
      for (int time = 0; time < FP_N_CALL_TIMES; time++)
        statistics[time] = fp_profile_get_statistic (row->profile, row->row, time);
      fp_json_add_place (json, row->function);
      fp_json_add_statistics (json, fp_call_tree_get_recording (fp_profile_get_tree (row->profile)),
                              statistics);
    }
  fp_json_end_object (json);
}

static void
add_rows (FpOutput *output, FpJsonWriter *json, const FpFunctionTable *table, gboolean of_cycles)
{
  fp_json_begin_array (json, of_cycles ? "cycles" : "functions");
  for (gsize i = 0; i < table->rows.len && fp_output_drain (output); i++)
    if ((table->rows.data[i].function == NULL) == of_cycles)
      add_row (json, table, &table->rows.data[i]);
  fp_json_end_array (json);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const FpFunctionTable *table = data;

  fp_json_add_string (json, "metric", table->spec->metric->name);
  add_rows (output, json, table, FALSE);
  if (table->groups != NULL)
    add_rows (output, json, table, TRUE);
}

static gboolean
write_csv (GOutputStream *stream, gpointer table, GCancellable *cancellable, GError **error)
{
  return fp_export_functions_csv (stream, ((const FpFunctionTable *)table)->spec, cancellable,
                                  error);
}

static gboolean
write_changes_csv (GOutputStream *stream,
                   gpointer changes,
                   GCancellable *cancellable,
                   GError **error)
{
  return fp_export_changes_csv (stream, changes, cancellable, error);
}

static FpProfile *
make_profile (const FpSelection *selection, GError **error)
{
  const FpTreeQuery query = fp_selection_get_query (selection);
  g_autoptr (FpProfile) profile
      = fp_profile_new_for_query (selection->recording, &query, NULL, error);

  if (profile == NULL
      || !fp_check_overflow (fp_profile_get_tree (profile), selection->metric, error))
    return NULL;
  fp_warn_if_empty (fp_profile_get_tree (profile));
  return g_steal_pointer (&profile);
}

static gboolean
compare (const FpDestination *output,
         const FpProfileSide *shown,
         const FpSelection *baseline,
         gboolean normalize,
         GError **error)
{
  g_autoptr (FpProfile) before = make_profile (baseline, error);
  g_autoptr (FpProfileChanges) changes
      = before != NULL ? fp_profile_changes_new (&(FpProfileSide){ before, baseline->metric },
                                                 shown, normalize, error)
                       : NULL;

  if (changes == NULL)
    return FALSE;
  return output->format == FP_FORMAT_CSV
             ? fp_destination_write (output, write_changes_csv, changes, error)
             : fp_report_function_changes (output, shown->metric, changes, error);
}

gboolean
fp_functions_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };
  g_auto (FpSelection) other = { 0 };
  g_auto (FpBaselineOptions) baseline = { 0 };
  g_autofree GOptionEntry *entries = fp_baseline_options_add_entries (&baseline, NULL);
  const FpSyntax syntax = { FP_FORMAT_TEXT | FP_FORMAT_JSON | FP_FORMAT_CSV,
                            FP_TAKES_THREADS | FP_TAKES_RANGE | FP_TAKES_METRIC, entries };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_baseline_options_check (&baseline, call, error)
      || !fp_selection_load (&selection, &call->input, &call->output, error)
      || !fp_baseline_options_load (&baseline, call, &selection, &other, error))
    return FALSE;

  g_autoptr (FpProfile) profile = make_profile (&selection, error);
  if (profile == NULL)
    return FALSE;
  if (other.recording != NULL)
    return compare (&call->output, &(FpProfileSide){ profile, selection.metric }, &other,
                    baseline.normalize, error);

  g_autoptr (FpFunctionTable) table = fp_function_table_new (
      &(FpTableSpec){ profile, selection.metric, .sort_column = FP_COLUMN_SELF }, NULL, error);
  if (table == NULL)
    return FALSE;
  if (call->output.format == FP_FORMAT_CSV)
    return fp_destination_write (&call->output, write_csv, table, error);
  return fp_destination_report (&call->output, &(FpReport){ print_text, print_json }, table, error);
}
