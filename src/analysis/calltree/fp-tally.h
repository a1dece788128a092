/* A table of what was measured, with a row for each node, function or stack. */
#pragma once

#include "calltree/fp-call-tree.h"
#include "eventtypes/fp-metric.h"

typedef struct
{
  gsize n_types;
  gint64 *blank; /* a new row's costs: zero, or unknown for those that need thread states */
  gsize n_rows;
  gboolean overflowed;

  /* With few types the rows are arrays, side by side in `costs`. With many they are `lists`, and
   * those that were never written share `blank_list`. */
  FP_COLUMN (gint64) costs;
  FP_COLUMN (FpCostList *) lists;
  FpCostList *blank_list; /* or NULL */
  /* These have no rows until one is written, and then all. */
  FP_COLUMN (FpStatistic) statistics[FP_N_CALL_TIMES];
  FP_COLUMN (gint64) state_times;
} FpTally;

void fp_tally_init (FpTally *tally, const FpRecording *recording);
void fp_tally_clear (FpTally *tally);
guint32 fp_tally_add_row (FpTally *tally);
void fp_tally_use_statistic (FpTally *tally, FpCallTime time);
void fp_tally_use_state_times (FpTally *tally);

static inline const gint64 *
fp_tally_get_costs (const FpTally *tally, gsize row)
{
  return G_UNLIKELY (tally->blank_list != NULL) ? &tally->lists.data[row]->mark
                                                : tally->costs.data + row * tally->n_types;
}

gint64 *fp_tally_edit_listed_cost (FpTally *tally, gsize row, guint32 type);

/* The pointer lasts until the next change to the table. */
static inline gint64 *
fp_tally_edit_cost (FpTally *tally, gsize row, guint32 type)
{
  return G_UNLIKELY (tally->blank_list != NULL) ? fp_tally_edit_listed_cost (tally, row, type)
                                                : &tally->costs.data[row * tally->n_types + type];
}

/* An unknown cost adds nothing, and the first known one starts from zero. */
static inline void
fp_tally_add_cost (FpTally *tally, gsize row, guint32 type, gint64 amount)
{
  if (G_UNLIKELY (amount == FP_COST_UNKNOWN))
    return;

  gint64 *cost = fp_tally_edit_cost (tally, row, type);
  if (*cost == FP_COST_UNKNOWN)
    *cost = 0;
  if (G_UNLIKELY (__builtin_add_overflow (*cost, amount, cost) || *cost <= FP_COST_LIST_MARK))
    {
      tally->overflowed = TRUE;
      *cost = 0;
    }
}

/* Costs and state times. The two tables may be the same one. */
void fp_tally_add_costs (FpTally *tally, gsize row, const FpTally *other, gsize other_row);
void fp_tally_add_statistics (FpTally *tally, gsize row, const FpTally *other, gsize other_row);

/* NULL where nothing was measured. */
const FpStatistic *fp_tally_get_statistic (const FpTally *tally, gsize row, FpCallTime time);
const gint64 *fp_tally_get_state_times (const FpTally *tally, gsize row);

/* Fails if a sum passed 64 bits. */
gboolean fp_tally_check (const FpTally *tally, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpTally, fp_tally_clear)
