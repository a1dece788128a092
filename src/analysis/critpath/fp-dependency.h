/* Which thread ended a wait: by waking the sleeper, or by sending it a packet. Times are on the
 * reference clock. */
#pragma once

#include "model/fp-recording.h"

typedef struct
{
  FpThreadId source; /* FP_NONE where no thread is known to have done it */
  FpTime sent;       /* for a packet it can be a little after `arrived`, or FP_TIME_MIN */
  FpTime arrived;
  gboolean is_packet;
  FpWakerEvidence evidence;
} FpDependency;

/* `wakeup` is an index into the thread's wake-ups. */
FpDependency
fp_dependency_of_wakeup (const FpRecording *recording, FpThreadId thread, gsize wakeup);

/* On the thread's creator. */
FpDependency fp_dependency_of_birth (const FpRecording *recording, FpThreadId thread);

/* How many of the thread's wake-ups came at or before `time`. */
gsize fp_count_wakeups (const FpRecording *recording, FpThreadId thread, FpTime time);

/* The last time that another thread woke this one, at or before `time`; and the first time after
 * it. Both look past a few wake-ups by timers and devices, and then give up. */
FpDependency
fp_dependency_find_before (const FpRecording *recording, FpThreadId thread, FpTime time);
FpDependency
fp_dependency_find_after (const FpRecording *recording, FpThreadId thread, FpTime time);

/* The start of the thread's life, which its `life` does not tell where a loaded range clips it. */
FpTime fp_find_birth (const FpRecording *recording, FpThreadId thread);
