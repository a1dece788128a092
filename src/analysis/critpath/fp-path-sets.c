#include "critpath/fp-path-sets.h"

#include "base/fp-index.h"

#include <glib/gi18n.h>

/* The time of one thread in one state. */
typedef struct
{
  FpThreadId thread;
  FpState state;
  gint64 time;
  gsize longest;
} Cell;

typedef struct
{
  FpSetRow row;
  guint32 parent; /* or FP_NONE */
  guint32 top;    /* its parent, or itself */
} Entry;

typedef struct
{
  const FpCriticalPath *path;
  FP_COLUMN (Entry) entries;
  FpIndex by_key;
} Draft;

static gsize
choose_longer (const FpCriticalPath *path, gsize a, gsize b)
{
  const FpRange first = path->spans.data[a].range;
  const FpRange second = path->spans.data[b].range;

  return second.to - second.from > first.to - first.from ? b : a;
}

static GArray *
sum_cells (const FpCriticalPath *path)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (Cell));
  g_auto (FpIndex) index = { 0 };

  for (gsize i = 0; i < path->spans.len; i++)
    {
      const FpSpan *span = &path->spans.data[i];
      /* Machine formats have one word for the two. */
      const FpState state = span->state == FP_STATE_WAIT_IRQ ? FP_STATE_BLOCKED : span->state;
      guint32 found = fp_index_lookup (&index, span->thread, state);

      if (found == FP_NONE)
        {
          found = cells->len;
          fp_index_insert (&index, span->thread, state, found);
          g_array_append_vals (cells, &(Cell){ span->thread, state, 0, i }, 1);
        }

      Cell *cell = &g_array_index (cells, Cell, found);
      cell->time += span->range.to - span->range.from;
      cell->longest = choose_longer (path, cell->longest, i);
    }
  return cells;
}

/* Adds the cell to the row that has `key` among the children of `parent`. */
static guint32
add_cell (Draft *draft, guint32 parent, guint64 key, FpSetRow blank, const Cell *cell)
{
  guint32 found = fp_index_lookup (&draft->by_key, parent, key);

  if (found == FP_NONE)
    {
      found = draft->entries.len;
      blank.longest = cell->longest;
      fp_index_insert (&draft->by_key, parent, key, found);
      FP_COLUMN_APPEND (draft->entries,
                        (Entry){ blank, parent, parent != FP_NONE ? parent : found });
      if (parent != FP_NONE)
        draft->entries.data[parent].row.n_children++;
    }

  FpSetRow *row = &draft->entries.data[found].row;
  row->time += cell->time;
  row->longest = choose_longer (draft->path, row->longest, cell->longest);
  return found;
}

static guint32
add_to_state (Draft *draft, guint32 parent, const Cell *cell)
{
  const char *label
      = cell->state == FP_STATE_BLOCKED ? _ ("Blocked") : fp_state_get_label (cell->state);

  return add_cell (draft, parent, cell->state,
                   (FpSetRow){ fp_state_get_nick (cell->state), label, .state = cell->state },
                   cell);
}

static void
add_by_name (Draft *draft, guint64 key, const char *name, const char *label, const Cell *cell)
{
  const guint32 parent
      = add_cell (draft, FP_NONE, key, (FpSetRow){ name, label, .state = FP_STATE_USER }, cell);

  if (cell->state != FP_STATE_USER)
    add_to_state (draft, parent, cell);
}

static void
add_by_status (Draft *draft, const FpThreadInfo *thread, const Cell *cell)
{
  const gboolean is_running = cell->state == FP_STATE_USER;
  const gboolean is_own = cell->thread == draft->path->thread;
  const FpSetRow others = { "other-running", _ ("Other threads running"), .state = FP_STATE_USER };
  const guint32 parent = is_running && !is_own
                             ? add_cell (draft, FP_NONE, FP_N_STATES, others, cell)
                             : add_to_state (draft, FP_NONE, cell);

  if (!is_running || !is_own)
    add_cell (draft, parent, cell->thread,
              (FpSetRow){ thread->key, thread->label, .state = cell->state }, cell);
}

static int
compare_rows (const FpSetRow *a, const FpSetRow *b)
{
  if (a->time != b->time)
    return a->time > b->time ? -1 : 1;
  return (a->longest > b->longest) - (a->longest < b->longest);
}

static int
compare_depth_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const Entry *entries = data;
  const Entry *first = *(const Entry *const *)a;
  const Entry *second = *(const Entry *const *)b;

  if (first->top != second->top)
    return compare_rows (&entries[first->top].row, &entries[second->top].row);
  if (first->parent != second->parent)
    return first->parent == FP_NONE ? -1 : 1;
  return compare_rows (&first->row, &second->row);
}

static FpPathSet
finish (Draft *draft)
{
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  FpPathSet set = { 0 };

  for (gsize i = 0; i < draft->entries.len; i++)
    g_ptr_array_add (order, &draft->entries.data[i]);
  g_ptr_array_sort_with_data (order, compare_depth_first, draft->entries.data);
  for (guint i = 0; i < order->len; i++)
    FP_COLUMN_APPEND (set.rows, ((const Entry *)order->pdata[i])->row);
  FP_COLUMN_CLEAR (draft->entries);
  fp_index_clear (&draft->by_key);
  return set;
}

void
fp_path_sets_init (FpPathSet *sets, const FpCriticalPath *path)
{
  const FpRecording *recording = path->recording;
  g_autoptr (GArray) cells = sum_cells (path);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  Draft drafts[FP_N_SETS] = { { path }, { path }, { path } };

  for (guint i = 0; i < cells->len; i++)
    {
      const Cell *cell = &g_array_index (cells, Cell, i);
      const FpThreadInfo *thread = &recording->threads.data[cell->thread];
      const char *process = recording->processes.data[thread->process].name;

      if (!g_hash_table_contains (names, process))
        g_hash_table_add (names, (gpointer)process);
      process = g_hash_table_lookup (names, process);
      add_by_name (&drafts[FP_SET_BY_THREAD], cell->thread, thread->key, thread->label, cell);
      add_by_status (&drafts[FP_SET_BY_STATUS], thread, cell);
      add_by_name (&drafts[FP_SET_BY_PROCESS], (guintptr)process, process, process, cell);
    }
  for (int kind = 0; kind < FP_N_SETS; kind++)
    sets[kind] = finish (&drafts[kind]);
}

void
fp_path_set_clear (FpPathSet *set)
{
  FP_COLUMN_CLEAR (set->rows);
}
