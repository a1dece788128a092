#include "cli/reports/fp-print.h"

#include "base/fp-text.h"
#include "cli/fp-terminal.h"
#include "readers/fp-input-format.h"

#include <glib/gi18n.h>

#define VALUE_WIDTH 13
#define SHARE_WIDTH 6
#define CALLS_WIDTH 10

/* Deeper frames give their depth as a number, so that the text does not grow with its square. */
#define MAX_INDENT 40

void
fp_print_cell (GString *line, int width, const char *text)
{
  const int padding = MAX (ABS (width) - (int)g_utf8_strlen (text, -1), 0);

  g_string_append_printf (line, "%*s%s%*s  ", width > 0 ? padding : 0, "", text,
                          width < 0 ? padding : 0, "");
}

void
fp_print_cost_heading (GString *line, gboolean with_calls, const char *name_heading)
{
  fp_print_cell (line, VALUE_WIDTH, _ ("Total"));
  fp_print_cell (line, SHARE_WIDTH, "");
  fp_print_cell (line, VALUE_WIDTH, _ ("Self"));
  fp_print_cell (line, SHARE_WIDTH, "");
  if (with_calls)
    fp_print_cell (line, CALLS_WIDTH, _ ("Calls"));
  g_string_append_printf (line, "%s\n", name_heading);
}

static void
print_value (GString *line, const FpMetric *metric, FpValue value, FpValue whole)
{
  g_autofree char *text = fp_metric_format (metric, value);
  g_autofree char *share = fp_format_share (value.number / whole.number);

  fp_print_cell (line, VALUE_WIDTH, text);
  fp_print_cell (line, SHARE_WIDTH, fp_metric_is_ratio (metric) ? "" : share);
}

void
fp_print_cost_cells (
    GString *line, const FpMetric *metric, FpValue total, FpValue self, FpValue whole, gint64 calls)
{
  print_value (line, metric, total, whole);
  print_value (line, metric, self, whole);
  if (calls >= 0)
    {
      g_autofree char *text = fp_format_count (calls);
      fp_print_cell (line, CALLS_WIDTH, text);
    }
}

void
fp_print_indent (GString *line, guint32 depth)
{
  g_string_append_printf (line, "%*s", 2 * (int)MIN (depth, MAX_INDENT), "");
  if (depth > MAX_INDENT)
    g_string_append_printf (line, "[%u] ", depth);
}

void
fp_print_hidden_frames (GString *text, gulong n_hidden)
{
  if (n_hidden > 0)
    g_string_append_printf (
        text,
        ngettext ("\n%'lu small frame is left out; --min-percent 0 shows it.\n",
                  "\n%'lu small frames are left out; --min-percent 0 shows them.\n", n_hidden),
        n_hidden);
}

void
fp_json_add_value (FpJsonWriter *json, const char *key, FpValue value)
{
  g_autofree char *digits = fp_value_to_string (value);

  fp_json_add_digits (json, key, digits);
}

void
fp_json_add_int_or_null (FpJsonWriter *json, const char *key, gint64 value, gboolean is_known)
{
  if (is_known)
    fp_json_add_int (json, key, value);
  else
    fp_json_add_digits (json, key, NULL);
}

void
fp_json_add_costs (FpJsonWriter *json, FpValue total, FpValue self, gint64 calls)
{
  fp_json_add_value (json, "self", self);
  fp_json_add_value (json, "total", total);
  fp_json_add_int_or_null (json, "calls", calls, calls >= 0);
}

void
fp_json_add_place (FpJsonWriter *json, const FpFunction *function)
{
  fp_json_add_string (json, "binary", *function->binary != '\0' ? function->binary : NULL);
  fp_json_add_string (json, "file", *function->file != '\0' ? function->file : NULL);
  fp_json_add_int_or_null (json, "line", function->line, function->line > 0);
}

void
fp_json_add_thread (FpJsonWriter *json, const FpRecording *recording, FpThreadId thread)
{
  const FpThreadInfo *info = &recording->threads.data[thread];

  fp_json_add_string (json, "host", recording->hosts.data[info->host].name);
  fp_json_add_int (json, "thread_id", thread);
  fp_json_add_int_or_null (json, "tid", info->data->tid, info->data->tid >= 0);
  fp_json_add_string (json, "name", info->name);
}

static void
add_call (FpJsonWriter *json, const char *key, const FpRecording *recording, const FpCall *call)
{
  fp_json_begin_object (json, key);
  fp_json_add_int (json, "start", call->range.from);
  fp_json_add_int (json, "end", call->range.to);
  fp_json_add_thread (json, recording, call->thread);
  fp_json_end_object (json);
}

void
fp_json_add_statistics (FpJsonWriter *json,
                        const FpRecording *recording,
                        const FpStatistic *const *statistics)
{
  static const char *const keys[FP_N_CALL_TIMES] = { "duration", "self", "cpu" };

  fp_json_begin_object (json, "statistics");
  for (int time = 0; time < FP_N_CALL_TIMES; time++)
    {
      const FpStatistic *statistic = statistics[time];

      if (statistic == NULL)
        {
          fp_json_add_digits (json, keys[time], NULL);
          continue;
        }
      fp_json_begin_object (json, keys[time]);
      fp_json_add_int (json, "count", (gint64)statistic->count);
      fp_json_add_int (json, "min", statistic->min);
      fp_json_add_int (json, "max", statistic->max);
      fp_json_add_double (json, "mean", fp_statistic_get_mean (statistic));
      fp_json_add_double (json, "deviation", fp_statistic_get_deviation (statistic));
      add_call (json, "min_call", recording, &statistic->min_call);
      add_call (json, "max_call", recording, &statistic->max_call);
      fp_json_end_object (json);
    }
  fp_json_end_object (json);
}

int
fp_value_compare_descending (FpValue a, FpValue b)
{
  if (isnan (a.number) || isnan (b.number))
    return !!isnan (a.number) - !!isnan (b.number);
  return (a.number < b.number) - (a.number > b.number);
}

void
fp_warn_if_empty (const FpCallTree *tree)
{
  const FpRecording *recording = fp_call_tree_get_recording (tree);

  if (!recording->has_calls && !recording->has_samples)
    {
      const FpAdvice *advice = fp_recording_advise_on_stacks (recording);
      g_autofree char *message = g_strjoin ("\n", _ (advice->description), advice->command, NULL);

      fp_terminal_print_warning (message);
    }
  else if (fp_call_tree_get_n_nodes (tree) == 1)
    fp_terminal_print_warning (_ ("The chosen threads have no stacks in the chosen range."));
}

gboolean
fp_check_overflow (const FpCallTree *tree, const FpMetric *metric, GError **error)
{
  for (FpNodeId node = 0; node < fp_call_tree_get_n_nodes (tree); node++)
    if (fp_metric_evaluate (metric, fp_call_tree_get_total (tree, node)).kind == FP_VALUE_OVERFLOW
        || fp_metric_evaluate (metric, fp_call_tree_get_self (tree, node)).kind
               == FP_VALUE_OVERFLOW)
      {
        g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("A value of “%s” overflows 64 bits"),
                     metric->name);
        return FALSE;
      }
  return TRUE;
}
