#include "base/fp-text.h"
#include "cli/fp-commands.h"
#include "cli/reports/fp-print.h"

#include <glib/gi18n.h>

#define VALUE_WIDTH 17

typedef struct
{
  const FpSelection *selection;
  const gint64 *costs;
} Listing;

static void
print_detail (GString *text, const char *detail)
{
  g_autofree char *safe = detail != NULL ? fp_text_sanitize (detail, -1) : NULL;

  if (safe != NULL)
    g_string_append_printf (text, "%*s%s\n", VALUE_WIDTH + 4, "", safe);
}

static void
print_formula (GString *text, const FpEventType *type)
{
  g_autofree char *formula
      = g_strconcat ("= ", type->normalized != NULL ? type->normalized : type->formula, NULL);
  g_autofree char *expanded
      = type->expanded != NULL ? g_strconcat ("= ", type->expanded, NULL) : NULL;
  g_autofree char *absent = fp_event_type_describe_absent (type);

  print_detail (text, formula);
  print_detail (text, expanded);
  print_detail (text, type->problem != NULL ? type->problem : absent);
}

static void
print_text (FpOutput *output, gconstpointer data)
{
  const Listing *listing = data;

  fp_print_cell (output->text, VALUE_WIDTH, _ ("Total"));
  g_string_append_printf (output->text, "%s\n", _ ("Event type"));
  for (guint i = 0; i < fp_event_types_get_count (listing->selection->types); i++)
    {
      const FpEventType *type = fp_event_types_get (listing->selection->types, i);
      g_autofree char *total
          = type->metric != NULL
                ? fp_metric_format (type->metric, fp_metric_evaluate (type->metric, listing->costs))
                : g_strdup ("—");

      if (!type->is_offered)
        continue;
      fp_print_cell (output->text, VALUE_WIDTH, total);
      g_string_append (output->text, type->name);
      if (!g_str_equal (type->name, type->long_name))
        g_string_append_printf (output->text, "  (%s)", type->long_name);
      g_string_append_c (output->text, '\n');
      if (type->formula != NULL)
        print_formula (output->text, type);
    }
}

static void
add_values (FpJsonWriter *json, const Listing *listing, const FpMetric *metric)
{
  const FpValue total = metric != NULL ? fp_metric_evaluate (metric, listing->costs)
                                       : (FpValue){ FP_VALUE_UNKNOWN };

  fp_json_add_value (json, "total", total);
  fp_json_add_boolean (json, "overflow", total.kind == FP_VALUE_OVERFLOW);
  fp_json_add_boolean (json, "ratio", metric != NULL && fp_metric_is_ratio (metric));
  fp_json_begin_object (json, "shares");
  for (guint i = 0; metric != NULL && isnormal (total.number) && i < metric->numerator.n_terms; i++)
    fp_json_add_double (
        json, listing->selection->recording->types.data[metric->numerator.terms[i].type].name,
        fp_metric_get_part (metric, i, listing->costs) / total.number);
  fp_json_end_object (json);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  static const char *const origins[] = { [FP_ORIGIN_REAL] = "real",
                                         [FP_ORIGIN_OPTION] = "option",
                                         [FP_ORIGIN_PROFILE] = "profile",
                                         [FP_ORIGIN_USER] = "user",
                                         [FP_ORIGIN_KNOWN] = "known" };
  const Listing *listing = data;

  fp_json_begin_array (json, "event_types");
  for (guint i = 0; i < fp_event_types_get_count (listing->selection->types); i++)
    {
      const FpEventType *type = fp_event_types_get (listing->selection->types, i);

      if (!type->is_offered)
        continue;
      fp_json_begin_object (json, NULL);
      fp_json_add_string (json, "name", type->name);
      fp_json_add_string (json, "long_name", type->long_name);
      fp_json_add_string (json, "origin", origins[type->origin]);
      fp_json_add_string (json, "formula", type->formula);
      fp_json_add_string (json, "normalized", type->normalized);
      fp_json_add_string (json, "expanded", type->expanded);
      add_values (json, listing, type->metric);
      fp_json_begin_array (json, "absent");
      for (guint j = 0; j < type->absent->len; j++)
        fp_json_add_string (json, NULL, type->absent->pdata[j]);
      fp_json_end_array (json);
      fp_json_add_string (json, "problem", type->problem);
      fp_json_end_object (json);
    }
  fp_json_end_array (json);
}

gboolean
fp_event_types_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };
  const FpSyntax syntax
      = { FP_FORMAT_TEXT | FP_FORMAT_JSON, FP_TAKES_THREADS | FP_TAKES_RANGE | FP_TAKES_METRIC };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_selection_load (&selection, &call->input, &call->output, error)
      || !fp_selection_load_types (&selection, &call->input, error))
    return FALSE;

  const FpTreeQuery query = fp_selection_get_query (&selection);
  g_autoptr (FpCallTree) tree = fp_aggregate (selection.recording, &query, NULL, error);
  return tree != NULL
         && fp_destination_report (
             &call->output, &(FpReport){ print_text, print_json },
             &(Listing){ &selection, fp_call_tree_get_total (tree, FP_ROOT_NODE) }, error);
}
