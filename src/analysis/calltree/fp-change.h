/* How a value differs between a baseline, "before", and the recording in hand, "after". */
#pragma once

#include "eventtypes/fp-metric.h"

/* How the two sides' cost vectors become values. It borrows the metrics. */
typedef struct
{
  const FpMetric *before;
  const FpMetric *after;
  double factor; /* for the baseline's values; 1 unless they are normalised */
} FpYardstick;

/* Which sides have the function or frame, whatever its value there. */
typedef enum
{
  FP_IN_BOTH,
  FP_ONLY_BEFORE,
  FP_ONLY_AFTER,
} FpPresence;

typedef struct
{
  FpValue before;
  FpValue after;
  FpValue difference;
  FpPresence presence;
} FpChange;

/* Scales the baseline so that the two wholes are equal. A ratio needs no scaling, and gets none. */
void fp_yardstick_normalize (FpYardstick *yardstick, const gint64 *before, const gint64 *after);
FpChange
fp_yardstick_measure (const FpYardstick *yardstick, const gint64 *before, const gint64 *after);

/* From the total costs of a function or frame, which have `n_before` and `n_after` types. */
FpPresence fp_yardstick_find_presence (const FpYardstick *yardstick,
                                       const gint64 *before,
                                       gsize n_before,
                                       const gint64 *after,
                                       gsize n_after);

/* A negative count is unknown. */
FpChange fp_change_of_counts (gint64 before, gint64 after);

/* What to rank a change by: its difference, or NAN. A ratio that only one side has gives no
 * difference, but is ranked as if the other side's were zero. */
double fp_change_get_amount (const FpChange *change);

/* That amount as a fraction of `before`: infinite for what is new, and NAN where unknown. */
double fp_change_get_fraction (const FpChange *change);

static inline gboolean
fp_change_is_removal (const FpChange *change)
{
  return change->before.number > 0
         && (change->after.number == 0
             || (change->after.kind == FP_VALUE_UNKNOWN && change->before.kind == FP_VALUE_RATIO));
}

/* For people: "+1.2 ms", and "+35%", "×12", "new" or "removed". */
char *fp_change_format_difference (const FpChange *change, const FpMetric *metric);
char *fp_change_format_fraction (const FpChange *change);
