/* Goes through the starts and ends of a lane's calls, in order. Calls that are open before the
 * first step start first, outermost first, and those that are open after the last end last, so
 * every start has its end. */
#pragma once

#include "model/fp-capture.h"

typedef struct
{
  /* The start or end that fp_call_iter_next() came to. */
  FpStackId stack; /* whose innermost frame is the call */
  gboolean is_start;
  gboolean is_recorded; /* the trace has this very entry or exit */
  gboolean is_cut;      /* it lies outside the steps, so `step` does not tell its time */
  gsize step;

  const FpCapture *capture;
  const FpLane *lane;
  gsize next;
  gsize end;
  FpStackId open;
  /* A step can end and start several calls. These are still to come. */
  FpStackId kept;
  FP_COLUMN (FpStackId) starting; /* the outermost last */
  gboolean is_within_step;
} FpCallIter;

/* For the steps from `first` to before `end`. */
void fp_call_iter_init (
    FpCallIter *iter, const FpCapture *capture, const FpLane *lane, gsize first, gsize end);
void fp_call_iter_clear (FpCallIter *iter);

/* The part of fp_call_iter_next() that is not a plain entry or exit. */
gboolean fp_call_iter_next_slowly (FpCallIter *iter);

static inline gboolean
fp_call_iter_next (FpCallIter *iter)
{
  if (G_UNLIKELY (iter->is_within_step || iter->next >= iter->end
                  || iter->lane->steps.data[iter->next].kind == FP_STEP_INFERRED))
    return fp_call_iter_next_slowly (iter);

  const FpStep step = iter->lane->steps.data[iter->next];
  iter->step = iter->next++;
  iter->is_start = step.kind == FP_STEP_ENTRY;
  iter->is_recorded = TRUE;
  iter->is_cut = FALSE;
  iter->stack = iter->is_start ? step.stack : iter->open;
  iter->open = step.stack;
  return TRUE;
}

/* On the capture's own clock. Not where `is_cut`. */
static inline FpTime
fp_call_iter_get_time (const FpCallIter *iter)
{
  return iter->lane->times.data[iter->step];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpCallIter, fp_call_iter_clear)
