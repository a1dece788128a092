/* What the fp-scheduler*.c files share. */
#pragma once

#include "base/fp-index.h"
#include "scheduler/fp-scheduler.h"

#define FP_N_SOFTIRQS 10
#define FP_USER_MODE ((FpStateChange){ FP_NONE, FP_STATE_USER })

/* A thread, while its events come. */
typedef struct
{
  FpStates states;
  guint32 thread;     /* FP_NONE for a CPU's stranger */
  guint32 cpu;        /* where it runs or last ran, or FP_NONE */
  FpStateChange mode; /* what it does on a CPU outside interrupts: user code or a system call */
  gsize mode_guessed_from; /* the first state that only presumes user mode, or G_MAXSIZE */
  gboolean is_woken_early; /* it was woken before it had left its CPU */
  gboolean is_exiting;
  gboolean is_dumped_asleep;
  gboolean is_softirq_daemon;
  gboolean has_process;
  char comm[FP_COMM_SIZE];
} FpTrack;

typedef struct
{
  FpInterruptKind kind;
  gint64 number;
  FpNameId name;
  gboolean has_completed_request;
  const FpTrack *raiser; /* of a network softirq, or NULL */
} FpInterrupt;

/* A wait that a CPU's stranger ended. */
typedef struct
{
  FpTrack *sleeper;
  gsize state;
  guint32 wakeup;
} FpUnsignedWake;

/* A thread was made runnable on a CPU that had had no event. */
typedef struct
{
  FpTrack *track;
  gsize state;
  guint32 cpu;
} FpBlindWake;

typedef struct
{
  guint32 number;
  FpTrack *current; /* NULL for the idle task */
  FpTime confirmed; /* when an event last named the current task */
  const FpTrack *previous;
  FpTime switched;

  /* Each kind is open at most once, the innermost last. */
  FpInterrupt interrupts[FP_N_INTERRUPT_KINDS];
  guint n_interrupts;
  const FpTrack *network_raiser;

  /* At the start and after a gap, this is current until an event tells who it is. */
  FpTrack stranger;
  FP_COLUMN (FpUnsignedWake) unsigned_wakes;

  FP_COLUMN (FpTime) gap_starts;
  FP_COLUMN (FpTime) gap_ends;
  FpCpu timeline;
} FpCpuTrack;

struct FpScheduler
{
  FpBuilder *builder;
  FpCapture *capture;
  FpIndex thread_by_tid;
  FP_COLUMN (FpTrack *) tracks;  /* by thread; may hold NULL */
  FP_COLUMN (FpCpuTrack *) cpus; /* by number; may hold NULL */
  FP_COLUMN (FpBlindWake) blind_wakes;
  FpRange range;
  FpNameId softirq_names[FP_N_SOFTIRQS];
  FpNameId hrtimer_name;

  gboolean has_switches;
  gboolean has_forks;
  gboolean has_wakes;
  gboolean has_wakings;
  gboolean has_hard_interrupts;
  gboolean has_timers;
  gboolean has_unchecked_wakers; /* a thread was credited with no flags to rule out an interrupt */
};

/* fp-scheduler.c */
FpCpuTrack *fp_scheduler_add_cpu (FpScheduler *self, guint32 number);
FpTrack *fp_scheduler_get_live_track (FpScheduler *self, const FpTask *task, FpTime time);
FpTrack *
fp_scheduler_start_track (FpScheduler *self, const FpTask *task, guint32 creator, FpTime time);

/* fp-scheduler-gaps.c */
void fp_cpu_track_await_stranger (FpCpuTrack *cpu, FpTime since);
void fp_cpu_track_lose_current (FpCpuTrack *cpu, FpTime since, FpTime until);
void fp_scheduler_correct_current (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now);
void fp_scheduler_doubt_untraced_cpus (FpScheduler *self);
FpTime fp_scheduler_doubt (FpScheduler *self, FpTrack *track, guint32 other_cpu, FpTime now);

/* fp-scheduler-wakeups.c */
void fp_scheduler_name_interrupts (FpScheduler *self);

/* NULL for a CPU that cannot be. */
static inline FpCpuTrack *
fp_scheduler_visit (FpScheduler *self, FpMoment at)
{
  self->range.from = MIN (self->range.from, at.time);
  self->range.to = MAX (self->range.to, at.time);
  if (G_LIKELY (at.cpu < self->cpus.len && self->cpus.data[at.cpu] != NULL))
    return self->cpus.data[at.cpu];
  return fp_scheduler_add_cpu (self, at.cpu);
}

static inline FpState
fp_track_get_state (const FpTrack *track)
{
  return track->states.changes.len > 0 ? FP_COLUMN_LAST (track->states.changes).state
                                       : FP_STATE_UNKNOWN;
}

/* A state that would last no time is replaced. */
static inline void
fp_track_set (FpTrack *track, FpTime time, FpStateChange change)
{
  FpStates *states = &track->states;

  if (G_LIKELY (states->times.len > 0))
    {
      FpStateChange *last = &FP_COLUMN_LAST (states->changes);

      if (G_UNLIKELY (time <= FP_COLUMN_LAST (states->times)))
        *last = change;
      if (last->state == change.state && last->detail == change.detail)
        return;
    }
  FP_COLUMN_APPEND (states->times, time);
  FP_COLUMN_APPEND (states->changes, change);
}

static inline void
fp_track_set_state (FpTrack *track, FpTime time, FpState state)
{
  fp_track_set (track, time, (FpStateChange){ FP_NONE, state });
}

/* Brings the current thread's state into line with the CPU's open interrupts. */
static inline void
fp_cpu_track_update (FpCpuTrack *cpu, FpTime time)
{
  FpTrack *track = cpu->current;

  if (track == NULL)
    return;
  /* Softirqs are ksoftirqd's own work. */
  if (cpu->n_interrupts == 0
      || (track->is_softirq_daemon
          && cpu->interrupts[cpu->n_interrupts - 1].kind == FP_INTERRUPT_SOFTIRQ))
    fp_track_set (track, time, track->mode);
  else
    {
      const FpNameId name = cpu->interrupts[cpu->n_interrupts - 1].name;
      fp_track_set (track, time,
                    (FpStateChange){ name != FP_NO_NAME ? name : FP_NONE, FP_STATE_INTERRUPTED });
    }
}

static inline void
fp_states_clear (FpStates *states)
{
  FP_COLUMN_CLEAR (states->times);
  FP_COLUMN_CLEAR (states->changes);
}

static inline void
fp_track_forget_mode (FpTrack *track)
{
  track->mode = FP_USER_MODE;
  track->mode_guessed_from = track->states.times.len;
  track->is_woken_early = FALSE;
}

static inline void
fp_cpu_track_run (FpCpuTrack *cpu, FpTrack *track, FpTime time)
{
  const guint32 thread = track != NULL ? track->thread : FP_NONE;
  FpCpu *timeline = &cpu->timeline;

  cpu->current = track;
  cpu->network_raiser = NULL;
  if (track != NULL)
    track->cpu = cpu->number;
  if (G_UNLIKELY (timeline->times.len > 0 && time <= FP_COLUMN_LAST (timeline->times)))
    FP_COLUMN_LAST (timeline->threads) = thread;
  else if (timeline->times.len == 0 || FP_COLUMN_LAST (timeline->threads) != thread)
    {
      FP_COLUMN_APPEND (timeline->times, time);
      FP_COLUMN_APPEND (timeline->threads, thread);
    }
}

static inline FpCpuTrack *
fp_scheduler_find_cpu (const FpScheduler *self, guint32 number)
{
  return number < self->cpus.len ? self->cpus.data[number] : NULL;
}

/* The CPU on which it is believed to run, or NULL. */
static inline FpCpuTrack *
fp_scheduler_find_cpu_of (const FpScheduler *self, const FpTrack *track)
{
  FpCpuTrack *cpu = fp_scheduler_find_cpu (self, track->cpu);
  return cpu != NULL && cpu->current == track ? cpu : NULL;
}

static inline void
fp_scheduler_take_from_other_cpu (FpScheduler *self, const FpTrack *track, FpTime now)
{
  FpCpuTrack *other = fp_scheduler_find_cpu_of (self, track);

  if (G_UNLIKELY (other != NULL))
    fp_cpu_track_lose_current (other, other->confirmed, now);
}

static inline gboolean
fp_scheduler_has_events (const FpScheduler *self, guint32 cpu)
{
  return cpu < self->cpus.len && self->cpus.data[cpu] != NULL;
}
