/* Why each wait ended. */
#include "scheduler/fp-scheduler-private.h"

/* With no device's interrupt in the trace, this many guesses at a sender outweigh one packet that
 * came to an idle CPU. */
#define GUESSES_PER_RECEPTION 20

/* sched_wakeup may fire on the target's CPU, in an IPI that the trace does not show. A thread in
 * user mode there is only a bystander. */
static gboolean
may_be_remote (const FpScheduler *self, const FpCpuTrack *cpu, const FpKernelEvent *event)
{
  return event->kind == FP_KERNEL_WAKEUP && event->context == FP_CONTEXT_UNKNOWN
         && event->wake.target_cpu == cpu->number && self->cpus.len > 1
         && fp_track_is_in_user_mode (cpu->current);
}

/* Rewrites the sleeper's last state to its cause. */
static void
explain_wait (FpScheduler *self, FpCpuTrack *cpu, FpTrack *sleeper, const FpKernelEvent *event)
{
  FpThread *thread = &self->capture->threads.data[sleeper->thread];
  FpStateChange *wait = &FP_COLUMN_LAST (sleeper->states.changes);
  FpWakeup wakeup = { event->at.time, FP_NONE, cpu->number, FP_NO_NAME };

  wait->detail = thread->wakeups.len;
  if (cpu->n_interrupts > 0)
    {
      const FpInterrupt *interrupt = &cpu->interrupts[cpu->n_interrupts - 1];

      wait->state = interrupt->cause;
      wakeup.source = interrupt->name;
      if (interrupt->sender != NULL && interrupt->sender != sleeper)
        wakeup.waker = interrupt->sender->thread;
      if (wakeup.waker != FP_NONE && !self->has_raises)
        wakeup.evidence = FP_WAKER_GUESSED_LOOPBACK;
    }
  else if (event->context == FP_CONTEXT_SOFTIRQ || event->context == FP_CONTEXT_HARDIRQ)
    wait->state = FP_STATE_WAIT_IRQ;
  else if (cpu->current == &cpu->unidentified)
    {
      self->has_unchecked_wakers |= event->context == FP_CONTEXT_UNKNOWN;
      FP_COLUMN_APPEND (
          cpu->wakes_by_unidentified,
          (FpWakeByUnidentified){ sleeper, sleeper->states.changes.len - 1, wait->detail });
    }
  else if (cpu->current != NULL && !may_be_remote (self, cpu, event))
    {
      wait->state = FP_STATE_WAIT_THREAD;
      wakeup.waker = cpu->current->thread;
      self->has_unchecked_wakers |= event->context == FP_CONTEXT_UNKNOWN;
    }
  FP_COLUMN_APPEND (thread->wakeups, wakeup);
}

/* Without fork events, this is the first sign of a birth. */
static void
wake_new (FpScheduler *self, const FpCpuTrack *cpu, const FpKernelEvent *event)
{
  const FpTime time = event->at.time;
  FpTrack *track = fp_scheduler_find_track (self, event->wake.target.tid);

  if (track == NULL || track->cpu != FP_NONE || fp_state_is_blocked (fp_track_get_state (track)))
    {
      track = fp_scheduler_start_track (self, &event->wake.target, cpu->current, time);
    }
  if (fp_track_get_state (track) == FP_STATE_UNKNOWN)
    fp_track_set_state (track, time, FP_STATE_PREEMPTED);
}

void
fp_scheduler_wake (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  const FpMoment at = event->at;

  if (event->wake.target.tid <= 0)
    return;
  if (G_UNLIKELY (event->kind == FP_KERNEL_WAKEUP_NEW))
    {
      wake_new (self, cpu, event);
      return;
    }
  self->has_wakes = TRUE;
  self->has_wakings |= event->kind == FP_KERNEL_WAKING;
  if (event->context == FP_CONTEXT_TASK && cpu->n_interrupts > 0)
    {
      fp_cpu_track_leave_interrupts (cpu);
      fp_cpu_track_update (cpu, at.time);
    }

  FpTrack *target = fp_scheduler_get_live_track (self, &event->wake.target, at.time);
  const gboolean repeats_waking = event->kind == FP_KERNEL_WAKEUP && self->has_wakings;
  if (fp_state_is_on_cpu (fp_track_get_state (target)))
    {
      /* sched_wakeup on a running thread shows that it never went to sleep. */
      target->is_woken_early = event->kind == FP_KERNEL_WAKING && target != cpu->current;
      return;
    }

  const FpTime sure_from = fp_scheduler_mark_gaps (self, target, event->wake.target_cpu, at.time);
  if (fp_track_get_state (target) == FP_STATE_PREEMPTED)
    return;
  if (fp_track_get_state (target) == FP_STATE_UNKNOWN && sure_from < at.time && !repeats_waking
      && (target->states.times.len == 0 || sure_from > FP_COLUMN_LAST (target->states.times)))
    fp_track_set_state (target, sure_from, FP_STATE_BLOCKED);

  FpTime runnable_from = at.time;
  if (fp_track_get_state (target) == FP_STATE_BLOCKED && !repeats_waking)
    explain_wait (self, cpu, target, event);
  else if (target->is_woken_early)
    runnable_from = FP_COLUMN_LAST (target->states.times);
  target->is_woken_early = FALSE;
  fp_track_set (
      target, runnable_from,
      (FpStateChange){ event->wake.target_cpu < FP_MAX_CPUS ? event->wake.target_cpu : FP_NONE,
                       FP_STATE_PREEMPTED });
  if (G_UNLIKELY (!fp_scheduler_has_events (self, event->wake.target_cpu))
      && event->wake.target_cpu < FP_MAX_CPUS)
    FP_COLUMN_APPEND (
        self->wakes_to_silent_cpus,
        (FpWakeToSilentCpu){ target, target->states.times.len - 1, event->wake.target_cpu });
}

/* Only the whole trace shows which kinds of events it lacks. */
void
fp_scheduler_weigh_wakers (FpScheduler *self)
{
  const gboolean hides_interrupts = self->has_unchecked_wakers && !self->has_timers;
  const gboolean hides_devices
      = !self->has_device_interrupts
        && self->n_unexplained_receptions * GUESSES_PER_RECEPTION > self->n_guessed_senders;

  for (gsize i = 0; (hides_interrupts || hides_devices) && i < self->capture->threads.len; i++)
    for (gsize j = 0; j < self->capture->threads.data[i].wakeups.len; j++)
      {
        FpWakeup *wakeup = &self->capture->threads.data[i].wakeups.data[j];

        if (hides_devices && wakeup->evidence == FP_WAKER_GUESSED_LOOPBACK)
          *wakeup = (FpWakeup){ wakeup->time, FP_NONE, wakeup->cpu, wakeup->source };
        else if (hides_interrupts && wakeup->waker != FP_NONE && wakeup->source == FP_NO_NAME)
          wakeup->evidence = FP_WAKER_GUESSED_UNINTERRUPTED;
      }
}
