#include "export/fp-csv.h"

#include "export/fp-output.h"

static const struct
{
  FpColumn column;
  const char *heading;
} numbers[] = {
  { FP_COLUMN_SELF, "self" },
  { FP_COLUMN_TOTAL, "total" },
  { FP_COLUMN_CALLS, "calls" },
  { FP_COLUMN_MIN, "min_ns" },
  { FP_COLUMN_MEAN, "mean_ns" },
  { FP_COLUMN_MAX, "max_ns" },
  { FP_COLUMN_DEVIATION, "deviation_ns" },
};

static gboolean
starts_formula (const char *text)
{
  text += strspn (text, " ");
  return *text != '\0' && strchr ("=+-@\t\r\n", *text) != NULL;
}

void
fp_csv_append_text (GString *line, const char *text)
{
  /* Some spreadsheets divide fields at a semicolon too. */
  const char *quote = strpbrk (text, ",;\"\t\r\n") != NULL ? "\"" : "";

  g_string_append (line, quote);
  if (starts_formula (text))
    g_string_append_c (line, '\'');
  for (; *text != '\0'; text++)
    g_string_append_len (line, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
  g_string_append (line, quote);
}

static void
append_number (GString *line, const FpFunctionTable *table, const FpTableRow *row, FpColumn column)
{
  g_autofree char *digits = fp_value_to_string (fp_function_table_get_value (table, row, column));

  g_string_append_printf (line, ",%s", digits != NULL ? digits : "");
}

static void
append_row (GString *line, const FpFunctionTable *table, const FpTableRow *row)
{
  const guint32 cycle = fp_profile_get_cycle (row->profile, row->row);

  fp_csv_append_text (line, row->name);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    append_number (line, table, row, numbers[i].column);
  fp_csv_append_text (g_string_append_c (line, ','), row->function->binary);
  fp_csv_append_text (g_string_append_c (line, ','), row->function->file);
  g_string_append_c (line, ',');
  if (cycle != FP_NONE)
    g_string_append_printf (line, "%u", cycle + 1);
  if (table->spec->second_metric != NULL)
    {
      append_number (line, table, row, FP_COLUMN_SECOND_SELF);
      append_number (line, table, row, FP_COLUMN_SECOND_TOTAL);
    }
  g_string_append (line, "\r\n");
}

static gboolean
write_table (GOutputStream *stream,
             const FpFunctionTable *table,
             GCancellable *cancellable,
             GError **error)
{
  const FpMetric *second = table->spec->second_metric;
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  g_string_append (output.text, "name");
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    g_string_append_printf (output.text, ",%s", numbers[i].heading);
  g_string_append (output.text, ",binary,file,cycle");
  if (second != NULL)
    g_string_append_printf (output.text, ",self_%s,total_%s", second->name, second->name);
  g_string_append (output.text, "\r\n");

  for (gsize i = 0; i < table->rows.len && fp_output_drain (&output); i++)
    {
      const FpTableRow *row = &table->rows.data[i];

      if (row->function != NULL && row->group == FP_NONE)
        append_row (output.text, table, row);
    }
  return fp_output_finish (&output, error);
}

gboolean
fp_export_functions_csv (GOutputStream *stream,
                         const FpTableSpec *spec,
                         GCancellable *cancellable,
                         GError **error)
{
  FpTableSpec flat = *spec;

  flat.grouping = FP_TABLE_FLAT;

  g_autoptr (FpFunctionTable) table = fp_function_table_new (&flat, cancellable, error);
  return table != NULL && write_table (stream, table, cancellable, error);
}
