#include "scheduler/fp-own-switches.h"

#include "scheduler/fp-scheduler-private.h"

void
fp_scheduler_add_own_switch (
    FpScheduler *scheduler, const FpTask *task, FpOwnSwitch kind, FpTime time, FpTime last_loss)
{
  static const FpState states[] = {
    [FP_OWN_SWITCH_NONE] = FP_STATE_USER,           [FP_OWN_SWITCH_IN] = FP_STATE_USER,
    [FP_OWN_SWITCH_PREEMPTED] = FP_STATE_PREEMPTED, [FP_OWN_SWITCH_ASLEEP] = FP_STATE_BLOCKED,
    [FP_OWN_SWITCH_BIRTH] = FP_STATE_PREEMPTED,     [FP_OWN_SWITCH_DEATH] = FP_STATE_EXITED,
  };

  fp_scheduler_visit (scheduler, (FpMoment){ time, FP_NONE });
  if (task->tid <= 0)
    return;

  FpTrack *track = kind == FP_OWN_SWITCH_BIRTH
                       ? fp_scheduler_start_track (scheduler, task, NULL, time)
                       : fp_scheduler_get_track (scheduler, task, time);
  const FpState before = fp_track_get_state (track);

  /* A thread runs on for a moment after its exit, and a sample can come just after its switch. */
  if (before == FP_STATE_EXITED || (kind == FP_OWN_SWITCH_NONE && before != FP_STATE_UNKNOWN))
    return;
  if (before != FP_STATE_UNKNOWN && FP_COLUMN_LAST (track->states.times) < last_loss)
    FP_COLUMN_LAST (track->states.changes) = (FpStateChange){ FP_NONE, FP_STATE_UNKNOWN };
  fp_track_set_state (track, time, states[kind]);
  scheduler->has_switches = TRUE;
}
