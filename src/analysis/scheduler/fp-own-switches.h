/* Thread states from what perf tells an ordinary user: each thread's own switches, with neither the
 * task that takes its CPU nor the one that wakes it. */
#pragma once

#include "scheduler/fp-scheduler.h"

typedef enum
{
  FP_OWN_SWITCH_NONE, /* it is seen running */
  FP_OWN_SWITCH_IN,
  FP_OWN_SWITCH_PREEMPTED,
  FP_OWN_SWITCH_ASLEEP,
  FP_OWN_SWITCH_BIRTH,
  FP_OWN_SWITCH_DEATH,
} FpOwnSwitch;

/* In order of time, for a scheduler that gets no events of CPUs. `last_loss` is when events were
 * last lost, or FP_TIME_MIN. */
void fp_scheduler_add_own_switch (
    FpScheduler *scheduler, const FpTask *task, FpOwnSwitch kind, FpTime time, FpTime last_loss);
