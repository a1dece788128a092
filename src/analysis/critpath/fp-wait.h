/* One sleep of a thread, and where in its code it slept. Times are on the reference clock. */
#pragma once

#include "critpath/fp-dependency.h"

typedef struct
{
  const FpRecording *recording;
  FpThreadId thread;
  gsize position; /* among the thread's states */
  FpRange range;  /* it ends at FP_TIME_MAX if the trace has no later state */
  FpState state;
  guint32 wakeup; /* among the thread's, or FP_NONE */
} FpWait;

/* The state at `position` is a blocked one. */
FpWait fp_wait_get (const FpRecording *recording, FpThreadId thread, gsize position);

/* The wait in which the thread was just before `time`. FALSE if it was not asleep then. */
gboolean fp_wait_find (FpWait *wait, const FpRecording *recording, FpThreadId thread, FpTime time);

/* Moves to the thread's next wait. FALSE if there is none. */
gboolean fp_wait_advance (FpWait *wait);

FpDependency fp_wait_get_dependency (const FpWait *wait);

typedef enum
{
  FP_PLACE_UNTOLD, /* the trace has neither stacks nor system calls for them */
  FP_PLACE_OTHER,
  FP_PLACE_SAME_CALL, /* the same innermost frame, from other callers */
  FP_PLACE_SAME,
} FpPlaceMatch;

/* Whether two waits of one thread began in the same code. */
FpPlaceMatch fp_wait_compare_places (const FpWait *a, const FpWait *b);

/* Whether a thread that was awake for that long between waits only stirred, and did no work. */
static inline gboolean
fp_is_brief (gint64 awake, gint64 asleep)
{
  return awake < asleep / 10;
}

/* Where the wait really began. A timer may have broken it, after which the thread ran briefly and
 * slept again in the same place, as one does that checks for a deadlock or polls with a timeout.
 * Looks no further back than `limit`. `is_guess` is set if the places could not be compared. */
FpTime fp_wait_find_start (const FpWait *wait, FpTime limit, gboolean *is_guess);

/* Every sampled wait ends in the scheduler, which tells nothing. This drops the kernel's frames,
 * unless there are no others. */
FpStackId fp_stack_leave_kernel (const FpCapture *capture, FpStackId stack);

/* The thread's recorded calls, or else the stacks inferred for it. */
static inline const FpLane *
fp_thread_get_main_lane (const FpThread *thread)
{
  return thread->lanes.len > 0 ? &thread->lanes.data[0] : &thread->inferred;
}
