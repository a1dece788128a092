#include "config.h"

#include "calltree/fp-function-table.h"

#include "calltree/fp-call-tree-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

FpTableSpec *
fp_table_spec_copy (const FpTableSpec *spec)
{
  FpTableSpec *copy = g_memdup2 (spec, sizeof *spec);

  fp_profile_ref (copy->profile);
  fp_metric_ref (copy->metric);
  if (copy->second_metric != NULL)
    fp_metric_ref (copy->second_metric);
  for (int i = 0; i < FP_N_TABLE_FILTERS; i++)
    if (copy->filters[i] != NULL)
      g_regex_ref (copy->filters[i]);
  copy->open_groups = g_strdupv (spec->open_groups);
  return copy;
}

void
fp_table_spec_free (FpTableSpec *spec)
{
  fp_profile_unref (spec->profile);
  fp_metric_unref (spec->metric);
  g_clear_pointer (&spec->second_metric, fp_metric_unref);
  for (int i = 0; i < FP_N_TABLE_FILTERS; i++)
    g_clear_pointer (&spec->filters[i], g_regex_unref);
  g_strfreev (spec->open_groups);
  g_free (spec);
}

static const FpRecording *
get_recording (const FpFunctionTable *table)
{
  return fp_call_tree_get_recording (fp_profile_get_tree (table->spec->profile));
}

const FpMetric *
fp_function_table_get_metric (const FpFunctionTable *table, FpColumn column)
{
  if (column == FP_COLUMN_SECOND_SELF || column == FP_COLUMN_SECOND_TOTAL)
    return table->spec->second_metric;
  return column == FP_COLUMN_SELF || column == FP_COLUMN_TOTAL ? table->spec->metric : NULL;
}

gboolean
fp_function_table_has_column (const FpFunctionTable *table, FpColumn column)
{
  const FpRecording *recording = get_recording (table);
  gboolean has_binaries = FALSE;

  if (column == FP_COLUMN_NAME)
    return TRUE;
  if (column == FP_COLUMN_CALLS)
    return fp_recording_find_type (recording, FP_TYPE_CALLS) != FP_NONE;
  if (column != FP_COLUMN_BINARY)
    return column >= FP_COLUMN_MEAN ? recording->has_calls
                                    : fp_function_table_get_metric (table, column) != NULL;
  for (gsize i = 0; i < recording->hosts.len; i++)
    has_binaries |= recording->hosts.data[i].capture->binaries.len > 0;
  return has_binaries;
}

static FpValue
make_whole (gint64 number)
{
  return (FpValue){ .kind = FP_VALUE_EXACT, .mantissa = number, .number = (double)number };
}

FpValue
fp_function_table_get_value (const FpFunctionTable *table, const FpTableRow *row, FpColumn column)
{
  const FpValue unknown = { .kind = FP_VALUE_UNKNOWN, .number = NAN };
  const FpMetric *metric = fp_function_table_get_metric (table, column);
  const FpStatistic *statistic
      = fp_profile_get_statistic (row->profile, row->row, FP_CALL_DURATION);
  const gint64 calls = fp_profile_get_calls (row->profile, row->row);

  if (metric != NULL)
    return fp_metric_evaluate (metric, column == FP_COLUMN_SELF || column == FP_COLUMN_SECOND_SELF
                                           ? fp_profile_get_self (row->profile, row->row)
                                           : fp_profile_get_total (row->profile, row->row));
  if (column == FP_COLUMN_CALLS && calls >= 0)
    return make_whole (calls);
  if (statistic == NULL || row->function == NULL)
    return unknown;
  if (column == FP_COLUMN_MIN || column == FP_COLUMN_MAX)
    return make_whole (column == FP_COLUMN_MIN ? statistic->min : statistic->max);
  if (column == FP_COLUMN_MEAN)
    return make_whole (llround (fp_statistic_get_mean (statistic)));
  return column == FP_COLUMN_DEVIATION && statistic->count > 1
             ? make_whole (llround (fp_statistic_get_deviation (statistic)))
             : unknown;
}

/* Sorting */

typedef struct
{
  double value; /* of the sort column; NAN goes last either way */
  double total;
  FpTableRow row;
} Entry;

static const char *
get_binary_name (const FpTableRow *row)
{
  const char *path = row->function != NULL ? row->function->binary : "";
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

static int
compare_numbers (double a, double b, int direction)
{
  return isnan (a) || isnan (b) ? !!isnan (a) - !!isnan (b) : direction * ((a > b) - (a < b));
}

static int
compare_entries (gconstpointer a, gconstpointer b, gpointer data)
{
  const FpTableSpec *spec = data;
  const Entry *first = a;
  const Entry *second = b;
  const int direction = spec->ascending ? 1 : -1;
  int order;

  if (spec->sort_column == FP_COLUMN_NAME)
    order = direction * g_ascii_strcasecmp (first->row.name, second->row.name);
  else if (spec->sort_column == FP_COLUMN_BINARY)
    order = direction
            * g_ascii_strcasecmp (get_binary_name (&first->row), get_binary_name (&second->row));
  else
    order = compare_numbers (first->value, second->value, direction);
  if (order == 0)
    order = compare_numbers (first->total, second->total, -1);
  return order != 0 ? order : strcmp (first->row.name, second->row.name);
}

static void
add_entry (const FpFunctionTable *table, GArray *entries, const FpTableRow *row)
{
  const double total = fp_function_table_get_value (table, row, FP_COLUMN_TOTAL).number;
  const Entry entry
      = { fp_function_table_get_value (table, row, table->spec->sort_column).number,
          isnan (total) ? fp_function_table_get_value (table, row, FP_COLUMN_SELF).number : total,
          *row };

  g_array_append_val (entries, entry);
}

/* Grouping */

static guint32 *
group_functions (FpFunctionTable *table)
{
  const FpFunctions *functions = get_recording (table)->functions;
  const gboolean by_binary = table->spec->grouping == FP_TABLE_BY_BINARY;
  guint32 *groups = g_new (guint32, fp_functions_get_count (functions) + 1);
  g_auto (FpIndex) by_path = { 0 }; /* equal paths have one address */

  for (FpFunctionId id = 0; id < fp_functions_get_count (functions); id++)
    {
      const FpFunction *function = fp_functions_get (functions, id);
      const char *path = by_binary ? function->binary : function->file;

      groups[id] = fp_index_lookup (&by_path, (guintptr)path, 0);
      if (groups[id] != FP_NONE)
        continue;
      groups[id] = table->group_names->len;
      fp_index_insert (&by_path, (guintptr)path, 0, groups[id]);
      g_ptr_array_add (table->group_names, g_strdup (*path != '\0' ? path
                                                     : by_binary   ? _ ("Unknown binary")
                                                                   : _ ("Unknown file")));
    }
  return groups;
}

static void
name_cycles (FpFunctionTable *table)
{
  FpProfile *cycles = fp_profile_get_cycles (table->spec->profile);

  if (cycles == NULL)
    return;
  table->groups = fp_profile_ref (cycles);
  for (guint32 i = 0; i < fp_profile_get_n_rows (cycles); i++)
    g_ptr_array_add (table->group_names, g_strdup_printf ("<cycle %u>", i + 1));
}

static gboolean
passes_filters (const FpTableSpec *spec, const char *name)
{
  for (int i = 0; i < FP_N_TABLE_FILTERS; i++)
    if (spec->filters[i] != NULL && !g_regex_match (spec->filters[i], name, 0, NULL))
      return FALSE;
  return TRUE;
}

static gboolean
list_functions (const FpFunctionTable *table,
                const guint32 *groups,
                GArray *entries,
                GCancellable *cancellable,
                GError **error)
{
  const FpProfile *profile = table->spec->profile;

  for (guint32 i = 0; i < fp_profile_get_n_rows (profile); i++)
    {
      const FpFunctionId id = fp_profile_get_function (profile, i);
      const FpFunction *function = fp_functions_get (get_recording (table)->functions, id);

      if (fp_poll_cancelled (i, cancellable, error))
        return FALSE;
      if (passes_filters (table->spec, function->name))
        add_entry (table, entries,
                   &(FpTableRow){ profile, i,
                                  groups != NULL ? groups[id] : fp_profile_get_cycle (profile, i),
                                  function, function->name });
    }
  return TRUE;
}

static gboolean
is_filtered (const FpTableSpec *spec)
{
  return spec->filters[0] != NULL || spec->filters[1] != NULL;
}

static void
list_groups (const FpFunctionTable *table, GArray *entries)
{
  const FpTableSpec *spec = table->spec;
  g_autofree guint32 *sizes = g_new0 (guint32, table->group_names->len + 1);

  /* A filtered list would show each member of a cycle twice. */
  if (spec->grouping == FP_TABLE_FLAT && is_filtered (spec))
    return;
  for (guint i = 0; i < entries->len; i++)
    if (g_array_index (entries, Entry, i).row.group != FP_NONE)
      sizes[g_array_index (entries, Entry, i).row.group]++;
  for (guint32 group = 0; group < table->group_names->len; group++)
    {
      const char *name = table->group_names->pdata[group];
      const gboolean is_open
          = is_filtered (spec)
            || (spec->open_groups != NULL
                && g_strv_contains ((const char *const *)spec->open_groups, name));

      if (sizes[group] > 0)
        add_entry (table, entries,
                   &(FpTableRow){ table->groups, group, group, NULL, name, sizes[group], is_open });
    }
}

/* Leaves room for each open group's members below its head, and then fills it. */
static void
lay_out (FpFunctionTable *table, const GArray *entries)
{
  g_autofree gsize *next_member = g_new0 (gsize, table->group_names->len + 1);

  for (guint i = 0; i < entries->len; i++)
    {
      FpTableRow row = g_array_index (entries, Entry, i).row;

      if (row.function != NULL && table->spec->grouping != FP_TABLE_FLAT)
        continue;
      if (row.function != NULL)
        row.group = FP_NONE;
      FP_COLUMN_APPEND (table->rows, row);
      if (!row.is_open)
        continue;
      next_member[row.group] = table->rows.len;
      FP_COLUMN_RESERVE (table->rows, row.n_members);
      table->rows.len += row.n_members;
    }
  for (guint i = 0; i < entries->len; i++)
    {
      const FpTableRow *row = &g_array_index (entries, Entry, i).row;

      if (row->function != NULL && row->group != FP_NONE && next_member[row->group] > 0)
        table->rows.data[next_member[row->group]++] = *row;
    }
}

FpFunctionTable *
fp_function_table_new (const FpTableSpec *spec, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpFunctionTable) table = g_new0 (FpFunctionTable, 1);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autofree guint32 *groups = NULL;

  table->spec = fp_table_spec_copy (spec);
  table->group_names = g_ptr_array_new_with_free_func (g_free);
  if (spec->grouping == FP_TABLE_FLAT)
    name_cycles (table);
  else
    {
      groups = group_functions (table);
      table->groups
          = fp_profile_group (spec->profile, groups, table->group_names->len, cancellable, error);
      if (table->groups == NULL)
        return NULL;
    }
  if (!list_functions (table, groups, entries, cancellable, error))
    return NULL;
  table->n_functions = entries->len;
  list_groups (table, entries);
  g_array_sort_with_data (entries, compare_entries, table->spec);
  lay_out (table, entries);
  return g_steal_pointer (&table);
}

void
fp_function_table_free (FpFunctionTable *table)
{
  fp_table_spec_free (table->spec);
  FP_COLUMN_CLEAR (table->rows);
  g_clear_pointer (&table->groups, fp_profile_unref);
  g_ptr_array_unref (table->group_names);
  g_free (table);
}
