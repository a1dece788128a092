#include "calltree/fp-tally.h"

#include "base/fp-huge-pages.h"

#include <glib/gi18n.h>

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
}

void
fp_tally_clear (FpTally *tally)
{
  g_clear_pointer (&tally->blank, g_free);
  FP_COLUMN_CLEAR (tally->costs);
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
  for (gsize type = 0; type < tally->n_types; type++)
    fp_tally_add_cost (tally, row, type, fp_tally_get_costs (other, other_row)[type]);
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
