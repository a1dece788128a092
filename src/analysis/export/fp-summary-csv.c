#include "export/fp-summary-csv.h"

#include "export/fp-csv.h"
#include "export/fp-output.h"

static void
append_change (GString *line, const FpChange *change)
{
  const FpValue values[] = { change->before, change->after, change->difference };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autofree char *digits = fp_value_to_string (values[i]);

      g_string_append_printf (line, ",%s", digits != NULL ? digits : "");
    }
}

gboolean
fp_export_changes_csv (GOutputStream *stream,
                       const FpProfileChanges *changes,
                       GCancellable *cancellable,
                       GError **error)
{
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  g_string_append (output.text, "name,self_before,self_after,self_change,"
                                "total_before,total_after,total_change,"
                                "calls_before,calls_after,calls_change,binary\r\n");
  for (guint i = 0; i < changes->rows->len && fp_output_drain (&output); i++)
    {
      const FpFunctionChange *row = &g_array_index (changes->rows, FpFunctionChange, i);

      fp_csv_append_text (output.text, row->name);
      append_change (output.text, &row->self);
      append_change (output.text, &row->total);
      append_change (output.text, &row->calls);
      fp_csv_append_text (g_string_append_c (output.text, ','), row->binary);
      g_string_append (output.text, "\r\n");
    }
  return fp_output_finish (&output, error);
}

gboolean
fp_export_contributors_csv (GOutputStream *stream,
                            const FpPathSummary *summary,
                            GCancellable *cancellable,
                            GError **error)
{
  const FpRecording *recording = summary->path->recording;
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  g_string_append (output.text, "thread,function,state,time_ns,scope,guessed_ns,on_behalf_of\r\n");
  for (gsize i = 0; i < summary->contributors.len && fp_output_drain (&output); i++)
    {
      const FpContributor *row = &summary->contributors.data[i];
      const FpFunction *function = fp_contributor_get_function (row, recording);

      fp_csv_append_text (output.text, recording->threads.data[row->portion.thread].key);
      fp_csv_append_text (g_string_append_c (output.text, ','),
                          function != NULL ? function->name : "");
      g_string_append_printf (output.text, ",%s,%" G_GINT64_FORMAT ",%s,%" G_GINT64_FORMAT ",",
                              fp_state_get_nick (row->state), row->portion.time,
                              fp_scope_get_key (row->scope), row->guessed);
      fp_csv_append_text (output.text,
                          row->client != FP_NONE ? recording->threads.data[row->client].key : "");
      g_string_append (output.text, "\r\n");
    }
  return fp_output_finish (&output, error);
}
