#include "critpath/fp-path-changes.h"

#include "critpath/fp-path-words.h"

typedef struct
{
  GArray *rows;
  GHashTable *by_name; /* to the index, plus one */
} Table;

static void
clear_change (gpointer data)
{
  FpPathChange *change = data;

  g_free (change->name);
  g_free (change->label);
}

static Table
begin_table (void)
{
  const Table table = { g_array_new (FALSE, FALSE, sizeof (FpPathChange)),
                        g_hash_table_new (g_str_hash, g_str_equal) };

  g_array_set_clear_func (table.rows, clear_change);
  return table;
}

static void
add_time (Table *table, const char *name, const char *label, gboolean is_before, gint64 time)
{
  if (!g_hash_table_contains (table->by_name, name))
    {
      const FpPathChange blank = { g_strdup (name), g_strdup (label) };

      g_array_append_val (table->rows, blank);
      g_hash_table_insert (table->by_name, blank.name, GUINT_TO_POINTER (table->rows->len));
    }

  const guint found = GPOINTER_TO_UINT (g_hash_table_lookup (table->by_name, name)) - 1;
  FpPathChange *change = &g_array_index (table->rows, FpPathChange, found);
  *(is_before ? &change->before : &change->after) += time;
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  const FpPathChange *first = a;
  const FpPathChange *second = b;
  const int order
      = FP_COMPARE (ABS (second->after - second->before), ABS (first->after - first->before));

  return order != 0 ? order : strcmp (first->name, second->name);
}

static GArray *
finish_table (Table *table, double scale)
{
  for (guint i = 0; scale != 1 && i < table->rows->len; i++)
    {
      FpPathChange *change = &g_array_index (table->rows, FpPathChange, i);
      change->before = llround (scale * (double)change->before);
    }
  g_hash_table_unref (table->by_name);
  g_array_sort (table->rows, compare_changes);
  return table->rows;
}

static char *
join_parts (const char *frames, const char *thread, const char *state)
{
  return frames != NULL ? g_strjoin (", ", frames, thread, state, NULL)
                        : g_strjoin (", ", thread, state, NULL);
}

static void
add_path (Table *contributors, Table *sets, const FpCriticalPath *path, gboolean is_before)
{
  const FpRecording *recording = path->recording;
  FpContributors pieces = fp_contributors_list_pieces (path, NULL);

  for (gsize i = 0; i < pieces.len; i++)
    {
      const FpContributor *piece = &pieces.data[i];
      const FpThreadInfo *thread = &recording->threads.data[piece->portion.thread];
      const char *process = recording->processes.data[thread->process].name;
      const char *state = fp_state_get_nick (piece->state);
      const gint64 time = piece->portion.time;
      g_autofree char *frames = fp_contributor_name_frames (piece, recording);
      g_autofree char *name = join_parts (frames, thread->name, state);
      g_autofree char *label
          = join_parts (frames, thread->name, fp_state_get_phrase (piece->state));

      add_time (contributors, name, label, is_before, time);
      add_time (&sets[FP_SET_BY_THREAD], thread->name, thread->name, is_before, time);
      add_time (&sets[FP_SET_BY_STATUS], state, fp_state_get_phrase (piece->state), is_before,
                time);
      add_time (&sets[FP_SET_BY_PROCESS], process, process, is_before, time);
    }
  FP_COLUMN_CLEAR (pieces);
}

FpPathChanges
fp_path_changes_find (const FpCriticalPath *before, const FpCriticalPath *after, gboolean normalize)
{
  const double scale = normalize ? (double)fp_critical_path_get_length (after)
                                       / (double)fp_critical_path_get_length (before)
                                 : 1;
  Table contributors = begin_table ();
  Table sets[FP_N_SETS] = { begin_table (), begin_table (), begin_table () };

  add_path (&contributors, sets, before, TRUE);
  add_path (&contributors, sets, after, FALSE);

  FpPathChanges changes = { finish_table (&contributors, scale) };
  for (int kind = 0; kind < FP_N_SETS; kind++)
    changes.sets[kind] = finish_table (&sets[kind], scale);
  return changes;
}

void
fp_path_changes_clear (FpPathChanges *changes)
{
  g_clear_pointer (&changes->contributors, g_array_unref);
  for (int kind = 0; kind < FP_N_SETS; kind++)
    g_clear_pointer (&changes->sets[kind], g_array_unref);
}
