/* What entries, exits and their repairs all do: add a step to the lane. */
#include "model/builder/fp-call-tracker.h"

#include "base/fp-huge-pages.h"

void
fp_call_tracker_free (FpCallTracker *tracker)
{
  FP_COLUMN_CLEAR (tracker->open);
  FP_COLUMN_CLEAR (tracker->guesses);
  FP_COLUMN_CLEAR (tracker->dropped);
  FP_COLUMN_CLEAR (tracker->entries_after_loss);
  FP_COLUMN_CLEAR (tracker->early_calls);
  FP_COLUMN_CLEAR (tracker->moves);
  FP_COLUMN_CLEAR (tracker->indexed);
  fp_index_clear (&tracker->depth_by_address);
  g_free (tracker);
}

/* A step with no reading repeats its neighbour's, and so costs nothing. */
static void
add_counters (const FpCallCursor *at)
{
  const gsize width = at->builder->capture->counter_types.len;
  FpLane *lane = at->lane;

  while (lane->counters.len < lane->steps.len * width)
    {
      FP_COLUMN_RESERVE (lane->counters, width);
      gint64 *row = lane->counters.data + lane->counters.len;
      memcpy (row, at->event->counters != NULL ? at->event->counters : row - width,
              width * sizeof *row);
      lane->counters.len += width;
    }
}

void
fp_call_cursor_add_step (const FpCallCursor *at, FpStepKind kind)
{
  FpLane *lane = at->lane;
  const FpTime time
      = lane->times.len > 0 ? MAX (at->event->time, FP_COLUMN_LAST (lane->times)) : at->event->time;

  FP_COLUMN_RESERVE_HUGE (lane->times, 1);
  FP_COLUMN_RESERVE_HUGE (lane->steps, 1);
  lane->times.data[lane->times.len++] = time;
  lane->steps.data[lane->steps.len++] = (FpStep){ fp_call_tracker_get_stack (at->calls), kind };
  lane->max_depth = MAX (lane->max_depth, at->calls->open.len);
  if (G_UNLIKELY (at->event->counters != NULL || lane->counters.len > 0))
    add_counters (at);
}
