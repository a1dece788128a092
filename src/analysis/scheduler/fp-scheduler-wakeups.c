/* Why each wait ended: the interrupts that are open on each CPU, and the wake-ups inside them. */
#include "scheduler/fp-scheduler-private.h"

#include <fnmatch.h>

#define NET_RX_SOFTIRQ 3
#define TIMER_IRQ 0

static const struct
{
  const char *name;
  FpState cause;
} softirqs[FP_N_SOFTIRQS] = {
  { "HI softirq", FP_STATE_WAIT_IRQ },
  { "TIMER softirq", FP_STATE_WAIT_TIMER },
  { "NET_TX softirq", FP_STATE_WAIT_NETWORK },
  { "NET_RX softirq", FP_STATE_WAIT_NETWORK },
  { "BLOCK softirq", FP_STATE_WAIT_BLOCK_DEVICE },
  { "IRQ_POLL softirq", FP_STATE_WAIT_BLOCK_DEVICE },
  { "TASKLET softirq", FP_STATE_WAIT_IRQ },
  { "SCHED softirq", FP_STATE_WAIT_IRQ },
  { "HRTIMER softirq", FP_STATE_WAIT_TIMER },
  { "RCU softirq", FP_STATE_WAIT_IRQ },
};

/* Handlers whose name leaves no doubt. A USB controller's could be anything. */
static const struct
{
  const char *glob;
  FpState cause;
} handlers[] = {
  { "*timer*", FP_STATE_WAIT_TIMER },         { "twd", FP_STATE_WAIT_TIMER },
  { "nvme*q*", FP_STATE_WAIT_BLOCK_DEVICE },  { "virtio*-req*", FP_STATE_WAIT_BLOCK_DEVICE },
  { "i8042", FP_STATE_WAIT_USER_INPUT },      { "*keyboard*", FP_STATE_WAIT_USER_INPUT },
  { "*mouse*", FP_STATE_WAIT_USER_INPUT },    { "*touch*", FP_STATE_WAIT_USER_INPUT },
  { "gpio?keys*", FP_STATE_WAIT_USER_INPUT }, { "IPI*", FP_STATE_WAIT_IPI },
  { "reschedule", FP_STATE_WAIT_IPI },        { "call_function*", FP_STATE_WAIT_IPI },
};

void
fp_scheduler_name_interrupts (FpScheduler *self)
{
  for (guint i = 0; i < FP_N_SOFTIRQS; i++)
    self->softirq_names[i] = fp_builder_intern (self->builder, softirqs[i].name, -1);
  self->hrtimer_name = fp_builder_intern (self->builder, "hrtimer", -1);
}

/* Also closes whatever is open inside it, whose exits were lost. */
static inline void
close_interrupt (FpCpuTrack *cpu, FpInterruptKind kind)
{
  for (guint i = 0; i < cpu->n_interrupts; i++)
    if (cpu->interrupts[i].kind == kind)
      cpu->n_interrupts = i;
}

void
fp_scheduler_enter_interrupt (
    FpScheduler *scheduler, FpMoment at, FpInterruptKind kind, gint64 number, FpNameId name)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);
  FpInterrupt interrupt = { kind, number, name };

  if (cpu == NULL)
    return;
  /* No kind nests in itself, and a softirq nests in nothing. */
  close_interrupt (cpu, kind);
  if (kind == FP_INTERRUPT_SOFTIRQ)
    {
      cpu->n_interrupts = 0;
      if (number >= 0 && number < FP_N_SOFTIRQS)
        interrupt.name = scheduler->softirq_names[number];
      if (number == NET_RX_SOFTIRQ)
        interrupt.raiser = g_steal_pointer (&cpu->network_raiser);
    }
  else
    scheduler->has_hard_interrupts = TRUE;
  if (kind == FP_INTERRUPT_HRTIMER)
    interrupt.name = scheduler->hrtimer_name;
  scheduler->has_timers |= kind == FP_INTERRUPT_HRTIMER || kind == FP_INTERRUPT_VECTOR;

  cpu->interrupts[cpu->n_interrupts++] = interrupt;
  fp_cpu_track_update (cpu, at.time);
}

void
fp_scheduler_exit_interrupt (FpScheduler *scheduler, FpMoment at, FpInterruptKind kind)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu == NULL)
    return;
  close_interrupt (cpu, kind);
  fp_cpu_track_update (cpu, at.time);
}

/* A thread that sends over loopback raises the softirq that delivers the packet, and runs it. */
void
fp_scheduler_raise_softirq (FpScheduler *scheduler, FpMoment at, gint64 number)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu == NULL || number != NET_RX_SOFTIRQ)
    return;
  if (cpu->n_interrupts > 0)
    cpu->network_raiser = cpu->interrupts[cpu->n_interrupts - 1].raiser;
  else
    cpu->network_raiser = scheduler->has_hard_interrupts ? cpu->current : NULL;
}

void
fp_scheduler_complete_block_request (FpScheduler *scheduler, FpMoment at)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu != NULL && cpu->n_interrupts > 0)
    cpu->interrupts[cpu->n_interrupts - 1].has_completed_request = TRUE;
}

static FpState
get_cause (const FpScheduler *self, const FpInterrupt *interrupt)
{
  if (interrupt->has_completed_request)
    return FP_STATE_WAIT_BLOCK_DEVICE;
  if (interrupt->kind == FP_INTERRUPT_SOFTIRQ)
    return interrupt->number >= 0 && interrupt->number < FP_N_SOFTIRQS
               ? softirqs[interrupt->number].cause
               : FP_STATE_WAIT_IRQ;
  if (interrupt->kind == FP_INTERRUPT_IPI)
    return FP_STATE_WAIT_IPI;
  if (interrupt->kind == FP_INTERRUPT_HRTIMER
      || (interrupt->kind == FP_INTERRUPT_IRQ && interrupt->number == TIMER_IRQ))
    return FP_STATE_WAIT_TIMER;

  const char *name = fp_capture_get_name (self->capture, interrupt->name);
  for (guint i = 0; i < G_N_ELEMENTS (handlers); i++)
    if (fnmatch (handlers[i].glob, name, 0) == 0)
      return handlers[i].cause;
  return FP_STATE_WAIT_IRQ;
}

/* sched_wakeup may fire on the target's CPU, in an IPI that the trace does not show. A thread in
 * user mode there is only a bystander. */
static gboolean
may_be_remote (const FpScheduler *self, const FpCpuTrack *cpu, const FpWake *wake)
{
  return wake->kind == FP_WAKE_WAKEUP && wake->context == FP_CONTEXT_UNKNOWN
         && wake->target_cpu == cpu->number && self->cpus.len > 1
         && cpu->current->mode_guessed_from == G_MAXSIZE
         && cpu->current->mode.state == FP_STATE_USER && !cpu->current->is_exiting;
}

/* Rewrites the sleeper's last state to its cause. */
static void
explain_wait (FpScheduler *self, FpCpuTrack *cpu, FpTrack *sleeper, const FpWake *wake, FpTime time)
{
  FpThread *thread = &self->capture->threads.data[sleeper->thread];
  FpStateChange *wait = &FP_COLUMN_LAST (sleeper->states.changes);
  FpWakeup wakeup = { time, FP_NONE, cpu->number, FP_NO_NAME };

  wait->detail = thread->wakeups.len;
  if (cpu->n_interrupts > 0)
    {
      const FpInterrupt *interrupt = &cpu->interrupts[cpu->n_interrupts - 1];

      wait->state = get_cause (self, interrupt);
      wakeup.source = interrupt->name;
      if (interrupt->raiser != NULL)
        wakeup.waker = interrupt->raiser->thread;
    }
  else if (wake->context == FP_CONTEXT_INTERRUPT)
    wait->state = FP_STATE_WAIT_IRQ;
  else if (cpu->current == &cpu->stranger)
    FP_COLUMN_APPEND (cpu->unsigned_wakes,
                      (FpUnsignedWake){ sleeper, sleeper->states.changes.len - 1, wait->detail });
  else if (cpu->current != NULL && !may_be_remote (self, cpu, wake))
    {
      wait->state = FP_STATE_WAIT_THREAD;
      wakeup.waker = cpu->current->thread;
      self->has_unchecked_wakers |= wake->context == FP_CONTEXT_UNKNOWN;
    }
  FP_COLUMN_APPEND (thread->wakeups, wakeup);
}

/* Without fork events, this is the first sign of a birth. */
static void
wake_new (FpScheduler *self, const FpCpuTrack *cpu, const FpWake *wake, FpTime time)
{
  const guint32 known = fp_scheduler_find_thread (self, wake->target.tid);
  FpTrack *track = known != FP_NONE ? self->tracks.data[known] : NULL;

  if (track == NULL || track->cpu != FP_NONE || fp_state_is_blocked (fp_track_get_state (track)))
    {
      track = fp_scheduler_start_track (self, &wake->target,
                                        fp_scheduler_get_current (self, cpu->number), time);
    }
  if (fp_track_get_state (track) == FP_STATE_UNKNOWN)
    fp_track_set_state (track, time, FP_STATE_PREEMPTED);
}

void
fp_scheduler_wake (FpScheduler *scheduler, FpMoment at, const FpWake *wake)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu == NULL || wake->target.tid <= 0)
    return;
  if (G_UNLIKELY (wake->kind == FP_WAKE_NEW))
    {
      wake_new (scheduler, cpu, wake, at.time);
      return;
    }
  scheduler->has_wakes = TRUE;
  scheduler->has_wakings |= wake->kind == FP_WAKE_WAKING;
  if (wake->context == FP_CONTEXT_TASK && cpu->n_interrupts > 0)
    {
      cpu->n_interrupts = 0;
      fp_cpu_track_update (cpu, at.time);
    }

  FpTrack *target = fp_scheduler_get_live_track (scheduler, &wake->target, at.time);
  const gboolean is_echo = wake->kind == FP_WAKE_WAKEUP && scheduler->has_wakings;
  if (fp_state_is_on_cpu (fp_track_get_state (target)))
    {
      /* sched_wakeup on a running thread shows that it never went to sleep. */
      target->is_woken_early = wake->kind == FP_WAKE_WAKING && target != cpu->current;
      return;
    }

  const FpTime sure_from = fp_scheduler_doubt (scheduler, target, wake->target_cpu, at.time);
  if (fp_track_get_state (target) == FP_STATE_PREEMPTED)
    return;
  if (fp_track_get_state (target) == FP_STATE_UNKNOWN && sure_from < at.time && !is_echo
      && (target->states.times.len == 0 || sure_from > FP_COLUMN_LAST (target->states.times)))
    fp_track_set_state (target, sure_from, FP_STATE_BLOCKED);

  FpTime runnable_from = at.time;
  if (fp_track_get_state (target) == FP_STATE_BLOCKED && !is_echo)
    explain_wait (scheduler, cpu, target, wake, at.time);
  else if (target->is_woken_early)
    runnable_from = FP_COLUMN_LAST (target->states.times);
  target->is_woken_early = FALSE;
  fp_track_set (target, runnable_from,
                (FpStateChange){ wake->target_cpu < FP_MAX_CPUS ? wake->target_cpu : FP_NONE,
                                 FP_STATE_PREEMPTED });
  if (G_UNLIKELY (!fp_scheduler_has_events (scheduler, wake->target_cpu))
      && wake->target_cpu < FP_MAX_CPUS)
    FP_COLUMN_APPEND (scheduler->blind_wakes,
                      (FpBlindWake){ target, target->states.times.len - 1, wake->target_cpu });
}
