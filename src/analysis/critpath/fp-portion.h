/* Some of a path's time, and where to look at it: its longest stretch. */
#pragma once

#include "model/fp-recording.h"

typedef struct
{
  gint64 time;
  FpThreadId thread;
  FpRange longest;
} FpPortion;

/* Returns whether `more` brought the longest stretch. */
static inline gboolean
fp_portion_add (FpPortion *portion, const FpPortion *more)
{
  portion->time += more->time;
  if (more->longest.to - more->longest.from <= portion->longest.to - portion->longest.from)
    return FALSE;
  portion->thread = more->thread;
  portion->longest = more->longest;
  return TRUE;
}

static inline int
fp_portion_compare (gconstpointer a, gconstpointer b)
{
  const FpPortion *first = a;
  const FpPortion *second = b;

  return first->time != second->time ? FP_COMPARE (second->time, first->time)
                                     : FP_COMPARE (first->longest.from, second->longest.from);
}

/* Heaviest first, for any struct that starts with an FpPortion. */
static inline void
fp_portions_sort (gpointer items, gsize n_items, gsize item_size)
{
  if (n_items > 1)
    qsort (items, n_items, item_size, fp_portion_compare);
}
