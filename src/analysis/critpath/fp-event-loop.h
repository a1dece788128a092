/* A server that waits for all its clients in one place is woken by many who have nothing to do with
 * the request on the path. These tell such wake-ups from the ones that the request waited for. */
#pragma once

#include "critpath/fp-wait.h"

/* When `server` next woke the thread that made `request`, or FP_TIME_MAX if another did first. */
FpTime
fp_find_answer (const FpRecording *recording, const FpDependency *request, FpThreadId server);

/* `timer` is a run of waits that ends in a timer, and grows backwards. Its range is empty at first.
 * This adds a wait that a timer ended, or starts a new run with it. */
void fp_timer_run_add (FpWait *timer, const FpWait *wait);

/* Adds a wait that a client only interrupted: the server answered, and waited on for the timer. */
gboolean fp_timer_run_absorb (FpWait *timer, const FpWait *wait, const FpDependency *cause);

typedef enum
{
  FP_CALLER_INVOLVED, /* it was asked, or is no client at all */
  FP_CALLER_UNASKED,  /* it called on its own, but may have brought what was waited for */
  FP_CALLER_REGULAR,  /* it called again and again on a timer, as a health check does */
} FpCaller;

/* Judges the process that ended the server's `wait` over a socket, while `request` was waited for.
 */
FpCaller fp_judge_caller (const FpWait *wait, const FpDependency *cause, FpRange request);

/* A reply that comes while the server is awake leaves no wake-up. This is a thread that the server
 * set to work after `since`, and that ran between the end of `wait` and `awake_until`; or FP_NONE.
 */
FpThreadId fp_find_unseen_replier (const FpWait *wait, FpTime since, FpTime awake_until);
