/* The interrupts that are open on each CPU, and on whose behalf each runs. */
#include "scheduler/fp-scheduler-private.h"

#include <fnmatch.h>

#define NET_RX_SOFTIRQ 3
#define TIMER_IRQ 0

/* A device's softirq follows its handler at once, unless the thread that was interrupted had
 * softirqs disabled. */
#define MAX_DEFERRAL_NANOSECONDS 1000000

/* Between the softirqs of one round, also under emulation. */
#define MAX_PAUSE_NANOSECONDS 50000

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

static FpState
get_handler_cause (FpScheduler *self, FpNameId name)
{
  const guint32 known = fp_index_lookup (&self->cause_by_handler, name, 0);
  FpState cause = FP_STATE_WAIT_IRQ;

  if (G_LIKELY (known != FP_NONE))
    return known;
  for (gsize i = G_N_ELEMENTS (handlers); i-- > 0;)
    if (fnmatch (handlers[i].glob, fp_capture_get_name (self->capture, name), 0) == 0)
      cause = handlers[i].cause;
  fp_index_insert (&self->cause_by_handler, name, 0, cause);
  return cause;
}

static inline void
describe (FpScheduler *self, FpInterrupt *interrupt)
{
  const gint64 number = interrupt->number;

  switch (interrupt->kind)
    {
    case FP_INTERRUPT_SOFTIRQ:
      interrupt->cause = FP_STATE_WAIT_IRQ;
      if (number < 0 || number >= FP_N_SOFTIRQS)
        break;
      interrupt->name = self->softirq_names[number];
      interrupt->cause = softirqs[number].cause;
      break;
    case FP_INTERRUPT_HRTIMER:
      interrupt->name = self->hrtimer_name;
      interrupt->cause = FP_STATE_WAIT_TIMER;
      break;
    case FP_INTERRUPT_IPI:
      interrupt->cause = FP_STATE_WAIT_IPI;
      break;
    default:
      interrupt->cause = interrupt->kind == FP_INTERRUPT_IRQ && number == TIMER_IRQ
                             ? FP_STATE_WAIT_TIMER
                             : get_handler_cause (self, interrupt->name);
    }
}

/* For how long after its end a network softirq may be this interrupt's work. */
static FpTime
get_aftermath (const FpInterrupt *interrupt)
{
  if (interrupt->kind == FP_INTERRUPT_IRQ && interrupt->cause == FP_STATE_WAIT_IRQ)
    return MAX_DEFERRAL_NANOSECONDS;
  /* Another CPU can pass packets on, and TCP's timers send some. */
  if (interrupt->follows_device || interrupt->cause == FP_STATE_WAIT_IPI
      || (interrupt->kind == FP_INTERRUPT_SOFTIRQ && interrupt->sender == NULL
          && (interrupt->cause == FP_STATE_WAIT_TIMER
              || interrupt->cause == FP_STATE_WAIT_NETWORK)))
    return MAX_PAUSE_NANOSECONDS;
  return 0;
}

/* Leaves the `depth` outermost open. */
static inline void
close_interrupts (FpCpuTrack *cpu, guint depth, FpTime time)
{
  while (cpu->n_interrupts > depth)
    {
      const FpTime aftermath = get_aftermath (&cpu->interrupts[--cpu->n_interrupts]);

      if (aftermath > 0)
        cpu->device_work_until
            = MAX (cpu->device_work_until, MIN (time, FP_TIME_MAX - aftermath) + aftermath);
    }
}

/* Also closes whatever is open inside it, whose exits were lost. */
static inline void
close_interrupt (FpCpuTrack *cpu, FpInterruptKind kind, FpTime time)
{
  for (guint i = 0; i < cpu->n_interrupts; i++)
    if (cpu->interrupts[i].kind == kind)
      close_interrupts (cpu, i, time);
}

/* A thread that sends over loopback runs the softirq that delivers the packet itself. A device's
 * follows an interrupt, or runs in ksoftirqd. */
static const FpTrack *
guess_sender (FpScheduler *self, const FpCpuTrack *cpu, const FpInterrupt *softirq)
{
  const FpTrack *current = cpu->current;

  if (softirq->follows_device || !self->has_hard_interrupts)
    return NULL;
  self->n_unexplained_receptions += current == NULL;
  if (current == NULL || current->is_softirq_daemon || fp_track_is_in_user_mode (current))
    return NULL;
  self->n_guessed_senders++;
  return current;
}

void
fp_scheduler_enter_interrupt (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  const FpInterruptKind kind = event->interrupt.kind;
  FpInterrupt interrupt = { kind, event->interrupt.number, event->interrupt.name };

  describe (self, &interrupt);
  /* A softirq nests in nothing, and no other kind in itself. */
  if (kind == FP_INTERRUPT_SOFTIRQ)
    {
      close_interrupts (cpu, 0, event->at.time);
      interrupt.follows_device = event->at.time < cpu->device_work_until;
    }
  else
    {
      close_interrupt (cpu, kind, event->at.time);
      self->has_hard_interrupts = TRUE;
      self->has_device_interrupts |= kind == FP_INTERRUPT_IRQ;
      self->has_timers |= kind == FP_INTERRUPT_HRTIMER || kind == FP_INTERRUPT_VECTOR;
    }
  if (kind == FP_INTERRUPT_SOFTIRQ && interrupt.number == NET_RX_SOFTIRQ)
    {
      interrupt.sender = self->has_raises ? g_steal_pointer (&cpu->network_raiser)
                                          : guess_sender (self, cpu, &interrupt);
      cpu->device_work_until = FP_TIME_MIN;
    }
  cpu->interrupts[cpu->n_interrupts++] = interrupt;
  fp_cpu_track_update (cpu, event->at.time);
}

void
fp_scheduler_exit_interrupt (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  close_interrupt (cpu, event->interrupt.kind, event->at.time);
  fp_cpu_track_update (cpu, event->at.time);
}

void
fp_scheduler_raise_softirq (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  self->has_raises = TRUE;
  if (event->interrupt.number != NET_RX_SOFTIRQ)
    return;
  if (cpu->n_interrupts > 0)
    cpu->network_raiser = cpu->interrupts[cpu->n_interrupts - 1].sender;
  /* Old kernels flag a thread that has softirqs disabled, as a sender has, as being in one. */
  else if (event->context == FP_CONTEXT_UNKNOWN ? self->has_hard_interrupts
                                                : event->context != FP_CONTEXT_HARDIRQ)
    cpu->network_raiser = cpu->current;
  else
    cpu->network_raiser = NULL;
}
