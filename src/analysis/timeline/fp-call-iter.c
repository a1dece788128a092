#include "timeline/fp-call-iter.h"

static void
head_for (FpCallIter *iter, FpStackId stack)
{
  iter->kept = fp_capture_find_common_stack (iter->capture, iter->open, stack);
  for (; stack != iter->kept; stack = iter->capture->stacks.data[stack].parent)
    FP_COLUMN_APPEND (iter->starting, stack);
  iter->is_within_step = iter->open != iter->kept || iter->starting.len > 0;
}

void
fp_call_iter_init (
    FpCallIter *iter, const FpCapture *capture, const FpLane *lane, gsize first, gsize end)
{
  *iter
      = (FpCallIter){ .is_cut = TRUE, .capture = capture, .lane = lane, .next = first, .end = end };
  if (first > 0)
    head_for (iter, lane->steps.data[first - 1].stack);
}

void
fp_call_iter_clear (FpCallIter *iter)
{
  FP_COLUMN_CLEAR (iter->starting);
}

gboolean
fp_call_iter_next_slowly (FpCallIter *iter)
{
  while (!iter->is_within_step)
    {
      iter->is_cut = iter->next >= iter->end;
      if (iter->is_cut && iter->open == FP_EMPTY_STACK)
        return FALSE;

      const FpStep step = iter->is_cut ? (FpStep){ FP_EMPTY_STACK, FP_STEP_INFERRED }
                                       : iter->lane->steps.data[iter->next];
      iter->step = iter->next++;
      iter->is_recorded = step.kind != FP_STEP_INFERRED;
      head_for (iter, step.stack);
    }

  iter->is_start = iter->open == iter->kept;
  if (iter->is_start)
    iter->stack = iter->open = iter->kept = iter->starting.data[--iter->starting.len];
  else
    {
      iter->stack = iter->open;
      iter->open = iter->capture->stacks.data[iter->open].parent;
    }
  iter->is_within_step = iter->open != iter->kept || iter->starting.len > 0;
  return TRUE;
}
