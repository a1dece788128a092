#include "calltree/fp-tally.h"

#include "base/fp-huge-pages.h"

#include <glib/gi18n.h>

/* Up to this many types, an array takes little more than a list does, and is quicker. */
#define MAX_TYPES_IN_ARRAY 12

#define PAD_WITH_ZEROS(column, length)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const gsize missing = (length) - (column).len;                                                 \
    if (missing > 0)                                                                               \
      {                                                                                            \
        FP_COLUMN_RESERVE_HUGE (column, missing);                                                  \
        memset ((column).data + (column).len, 0, missing * sizeof *(column).data);                 \
        (column).len += missing;                                                                   \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

static gsize
get_list_size (guint32 capacity)
{
  return sizeof (FpCostList) + capacity * sizeof (FpListedCost);
}

static FpCostList *
make_blank_list (const FpTally *tally)
{
  guint32 n_unknown = 0;

  for (guint32 type = 0; type < tally->n_types; type++)
    n_unknown += tally->blank[type] != 0;

  FpCostList *list = g_malloc (get_list_size (n_unknown));
  *list = (FpCostList){ FP_COST_LIST_MARK, 0, n_unknown };
  for (guint32 type = 0; type < tally->n_types; type++)
    if (tally->blank[type] != 0)
      list->items[list->len++] = (FpListedCost){ type, tally->blank[type] };
  return list;
}

void
fp_tally_init (FpTally *tally, const FpRecording *recording)
{
  *tally = (FpTally){ .n_types = recording->types.len,
                      .blank = g_new0 (gint64, recording->types.len) };
  if (recording->has_states)
    {
      tally->blank[fp_recording_find_type (recording, FP_TYPE_CPU)] = FP_COST_UNKNOWN;
      tally->blank[fp_recording_find_type (recording, FP_TYPE_OFF_CPU)] = FP_COST_UNKNOWN;
    }
  /* A call graph has every type on every line. */
  if (tally->n_types > MAX_TYPES_IN_ARRAY && !recording->has_graphs)
    tally->blank_list = make_blank_list (tally);
}

gint64 *
fp_tally_edit_listed_cost (FpTally *tally, gsize row, guint32 type)
{
  FpCostList *list = tally->lists.data[row];
  const guint32 index = fp_cost_list_find (list, type);
  const gboolean is_new = index == list->len || list->items[index].type != type;

  if (list == tally->blank_list || (is_new && list->len == list->capacity))
    {
      const guint32 capacity = list->len + list->len / 2 + 1;

      fp_shortage_check (get_list_size (capacity));
      list = g_realloc (list == tally->blank_list ? g_memdup2 (list, get_list_size (list->len))
                                                  : list,
                        get_list_size (capacity));
      list->capacity = capacity;
      tally->lists.data[row] = list;
    }
  if (is_new)
    {
      memmove (&list->items[index + 1], &list->items[index],
               (list->len++ - index) * sizeof (FpListedCost));
      list->items[index] = (FpListedCost){ type, 0 };
    }
  return &list->items[index].cost;
}

void
fp_tally_clear (FpTally *tally)
{
  g_clear_pointer (&tally->blank, g_free);
  FP_COLUMN_CLEAR (tally->costs);
  for (gsize row = 0; row < tally->lists.len; row++)
    if (tally->lists.data[row] != tally->blank_list)
      g_free (tally->lists.data[row]);
  FP_COLUMN_CLEAR (tally->lists);
  g_clear_pointer (&tally->blank_list, g_free);
  FP_COLUMN_CLEAR (tally->state_times);
  for (int time = 0; time < FP_N_CALL_TIMES; time++)
    FP_COLUMN_CLEAR (tally->statistics[time]);
}

void
fp_tally_use_statistic (FpTally *tally, FpCallTime time)
{
  PAD_WITH_ZEROS (tally->statistics[time], tally->n_rows);
}

void
fp_tally_use_state_times (FpTally *tally)
{
  PAD_WITH_ZEROS (tally->state_times, tally->n_rows * FP_N_STATES);
}

guint32
fp_tally_add_row (FpTally *tally)
{
  if (tally->blank_list != NULL)
    FP_COLUMN_APPEND (tally->lists, tally->blank_list);
  else
    for (gsize type = 0; type < tally->n_types; type++)
      FP_COLUMN_APPEND (tally->costs, tally->blank[type]);
  tally->n_rows++;

  for (int time = 0; time < FP_N_CALL_TIMES; time++)
    if (tally->statistics[time].len > 0)
      fp_tally_use_statistic (tally, time);
  if (tally->state_times.len > 0)
    fp_tally_use_state_times (tally);
  return tally->n_rows - 1;
}

void
fp_tally_add_costs (FpTally *tally, gsize row, const FpTally *other, gsize other_row)
{
  if (other->blank_list == NULL)
    for (gsize type = 0; type < tally->n_types; type++)
      fp_tally_add_cost (tally, row, type, other->costs.data[other_row * other->n_types + type]);
  else
    for (guint32 i = 0; i < other->lists.data[other_row]->len; i++)
      {
        const FpListedCost item = other->lists.data[other_row]->items[i];

        fp_tally_add_cost (tally, row, item.type, item.cost);
      }
  tally->overflowed |= other->overflowed;

  if (other->state_times.len == 0)
    return;
  fp_tally_use_state_times (tally);
  for (gsize state = 0; state < FP_N_STATES; state++)
    {
      gint64 *time = &tally->state_times.data[row * FP_N_STATES + state];
      tally->overflowed |= __builtin_add_overflow (
          *time, other->state_times.data[other_row * FP_N_STATES + state], time);
    }
}

void
fp_tally_add_statistics (FpTally *tally, gsize row, const FpTally *other, gsize other_row)
{
  for (int time = 0; time < FP_N_CALL_TIMES; time++)
    if (other->statistics[time].len > 0)
      {
        fp_tally_use_statistic (tally, time);
        fp_statistic_merge (&tally->statistics[time].data[row],
                            &other->statistics[time].data[other_row]);
      }
}

const FpStatistic *
fp_tally_get_statistic (const FpTally *tally, gsize row, FpCallTime time)
{
  if (tally->statistics[time].len == 0 || tally->statistics[time].data[row].count == 0)
    return NULL;
  return &tally->statistics[time].data[row];
}

const gint64 *
fp_tally_get_state_times (const FpTally *tally, gsize row)
{
  return tally->state_times.len > 0 ? tally->state_times.data + row * FP_N_STATES : NULL;
}

gboolean
fp_tally_check (const FpTally *tally, GError **error)
{
  if (tally->overflowed)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT,
                         _ ("The costs add up to more than 64 bits hold"));
  return !tally->overflowed;
}
