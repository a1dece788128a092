/* A thread that waits for a child by sleeping and checking in a loop is never woken by it. Python's
 * subprocess module waits so when it has a timeout. */
#pragma once

#include "critpath/fp-wait.h"

typedef struct
{
  FpThreadId creator;
  FpThreadId thread;
  FpTime time;
} FpExit;

/* The ends of all threads that have a creator, by creator and then by time. */
typedef FP_COLUMN (FpExit) FpExits;

FpExits fp_exits_list (const FpRecording *recording);

/* The child whose end, during `sleep`, seems to have ended a loop of sleeps. Its source is FP_NONE
 * if there is none. */
FpDependency fp_exits_find_awaited (const FpExits *exits, const FpWait *sleep);
