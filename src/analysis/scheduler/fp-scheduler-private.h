/* What the fp-scheduler*.c files share. Each calls only those that are declared before it. */
#pragma once

#include "base/fp-index.h"
#include "scheduler/fp-scheduler.h"

#include <string.h>

#define FP_N_SOFTIRQS 10
#define FP_N_RECENT_TRACKS 1024
#define FP_USER_MODE ((FpStateChange){ FP_NONE, FP_STATE_USER })

/* A thread, while its events come. */
typedef struct
{
  FpStates states;
  gint64 tid;         /* by which events name it now */
  guint32 thread;     /* FP_NONE for a CPU's unidentified task */
  guint32 cpu;        /* where it runs or last ran, or FP_NONE */
  FpStateChange mode; /* what it does on a CPU outside interrupts: user code or a system call */
  gsize mode_guessed_from; /* the first state that only presumes user mode, or G_MAXSIZE */
  gboolean is_woken_early; /* it was woken before it had left its CPU */
  gboolean is_exiting;
  gboolean is_listed_asleep;
  gboolean is_softirq_daemon;
  gboolean has_process;
  gboolean may_be_parked; /* and not exited, as its state says */
  gboolean was_launcher;  /* it has had the name of a tracer that starts programs */
  char comm[FP_COMM_SIZE];
  FpNameId executable;
  FpTime exec_time; /* or FP_TIME_MIN */
} FpTrack;

typedef struct
{
  FpInterruptKind kind;
  gint64 number;
  FpNameId name;
  FpState cause;           /* of a wait that ends in it */
  const FpTrack *sender;   /* the thread whose packets a network softirq delivers, or NULL */
  gboolean follows_device; /* it began before the CPU's `device_work_until` */
} FpInterrupt;

/* A wait that a CPU's unidentified task ended. */
typedef struct
{
  FpTrack *sleeper;
  gsize state;
  guint32 wakeup;
} FpWakeByUnidentified;

/* A thread was made runnable on a CPU that had had no event. */
typedef struct
{
  FpTrack *track;
  gsize state;
  guint32 cpu;
} FpWakeToSilentCpu;

typedef struct
{
  guint32 number;
  FpTrack *current;                 /* NULL for the idle task */
  gboolean has_switched_to_current; /* a switch put it there, and nothing was lost since */
  FpTime confirmed;                 /* when an event last named the current task */
  const FpTrack *previous;
  FpTime switched;

  /* Each kind is open at most once, the innermost last. */
  FpInterrupt interrupts[FP_N_INTERRUPT_KINDS];
  guint n_interrupts;
  const FpTrack *network_raiser;
  /* A network softirq that begins before this may be the work of an interrupt before it. */
  FpTime device_work_until;

  /* At the start and after a gap, this is current until an event tells who it is. */
  FpTrack unidentified;
  FP_COLUMN (FpWakeByUnidentified) wakes_by_unidentified;

  FP_COLUMN (FpTime) gap_starts;
  FP_COLUMN (FpTime) gap_ends;
  FpCpu timeline;
} FpCpuTrack;

typedef struct
{
  enum
  {
    FP_NAMESPACE_UNDECIDED,
    FP_NAMESPACE_ABSENT,
    FP_NAMESPACE_PRESENT,
  } presence;
  gboolean sees_all_tasks;      /* the recording is of the whole machine */
  FpIndex kernel_ids;           /* by local id */
  FP_COLUMN (gint64) local_ids; /* those that the builder got before the kernel's were known */
  FpIndex is_remembered;        /* among them */
} FpPidNamespace;

/* An exec that may have started the recorded program. */
typedef struct
{
  const FpTrack *track; /* or NULL */
  FpTime time;
} FpLaunch;

struct FpScheduler
{
  FpBuilder *builder;
  FpCapture *capture;
  FpIndex thread_by_tid;
  FpTrack *recent_tracks[FP_N_RECENT_TRACKS]; /* by tid, in front of that index; may hold NULL */
  FP_COLUMN (FpTrack *) tracks;               /* by thread; may hold NULL */
  FP_COLUMN (FpCpuTrack *) cpus;              /* by number; may hold NULL */
  FP_COLUMN (FpWakeToSilentCpu) wakes_to_silent_cpus;
  FpRange range;
  FpNameId softirq_names[FP_N_SOFTIRQS];
  FpNameId hrtimer_name;
  FpIndex cause_by_handler;
  FpPidNamespace pid_namespace;
  FpProcessNotes *notes;
  FpLaunch launch;     /* the first by a tracer's child */
  FpLaunch first_exec; /* the first by a thread that is older than the trace */
  guint64 n_guessed_senders;
  guint64 n_unexplained_receptions; /* network softirqs on an idle CPU, with no interrupt before */

  gboolean has_switches;
  gboolean has_forks;
  gboolean has_wakes;
  gboolean has_wakings;
  gboolean has_hard_interrupts;
  gboolean has_device_interrupts;
  gboolean has_timers;
  gboolean has_raises;
  gboolean has_certain_deaths;
  gboolean has_unchecked_wakers; /* a thread was credited with no flags to rule out an interrupt */
};

/* fp-scheduler-gaps.c */
FpCpuTrack *fp_scheduler_add_cpu (FpScheduler *self, guint32 number);
void fp_cpu_track_lose_current (FpCpuTrack *cpu, FpTime since, FpTime until);
void fp_scheduler_correct_current (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now);
void fp_scheduler_mark_untraced_cpus (FpScheduler *self);
FpTime fp_scheduler_mark_gaps (FpScheduler *self, FpTrack *track, guint32 other_cpu, FpTime now);

/* fp-scheduler-threads.c. A track is NULL for the idle task, and `creator` where unknown. */
FpTrack *fp_scheduler_get_track (FpScheduler *self, const FpTask *task, FpTime time);
FpTrack *fp_scheduler_get_live_track (FpScheduler *self, const FpTask *task, FpTime time);
FpTrack *fp_scheduler_start_track (FpScheduler *self,
                                   const FpTask *task,
                                   const FpTrack *creator,
                                   FpTime time);
void fp_scheduler_close_track (FpScheduler *self, FpTrack *track);
void fp_scheduler_renumber (FpScheduler *self, gint64 id, gint64 new_id);
FpTrack *
fp_scheduler_set_current (FpScheduler *self, FpCpuTrack *cpu, const FpTask *task, FpTime time);
FpTrack *fp_scheduler_switch (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event);
void fp_scheduler_take_over_tid (FpScheduler *self, gint64 tid, gint64 old_tid, FpTime time);
void fp_cpu_track_enter_syscall (FpCpuTrack *cpu, FpNameId name, FpTime time);
void fp_cpu_track_exit_syscall (FpCpuTrack *cpu, FpNameId name, FpTime time);

/* fp-scheduler-interrupts.c */
void fp_scheduler_name_interrupts (FpScheduler *self);
void fp_scheduler_enter_interrupt (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event);
void fp_scheduler_exit_interrupt (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event);
void fp_scheduler_raise_softirq (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event);

/* fp-scheduler-wakeups.c */
void fp_scheduler_wake (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event);
void fp_scheduler_weigh_wakers (FpScheduler *self);

/* fp-scheduler-namespace.c */
FpTask fp_scheduler_translate_current (FpScheduler *self, const FpKernelEvent *event);
void fp_scheduler_finish_namespace (FpScheduler *self);

/* fp-scheduler-processes.c */
void fp_scheduler_exec (FpScheduler *self, FpTrack *track, const char *filename, FpTime time);
void fp_scheduler_describe_processes (FpScheduler *self);

/* The track that last had `tid`, or NULL. */
static inline FpTrack *
fp_scheduler_find_track (const FpScheduler *self, gint64 tid)
{
  FpTrack *recent = self->recent_tracks[(guint64)tid % FP_N_RECENT_TRACKS];

  if (G_LIKELY (recent != NULL && recent->tid == tid))
    return recent;

  const guint32 thread = fp_index_lookup (&self->thread_by_tid, tid, 0);
  return thread != FP_NONE ? self->tracks.data[thread] : NULL;
}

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

/* System calls prove that it is in none. */
static inline gboolean
fp_track_is_in_user_mode (const FpTrack *track)
{
  return track->mode_guessed_from == G_MAXSIZE && track->mode.state == FP_STATE_USER
         && !track->is_exiting;
}

/* Something shows that the CPU runs a task's own code, so any open interrupt lost its exit. */
static inline void
fp_cpu_track_leave_interrupts (FpCpuTrack *cpu)
{
  cpu->n_interrupts = 0;
  cpu->device_work_until = FP_TIME_MIN;
}

static inline void
fp_cpu_track_run (FpCpuTrack *cpu, FpTrack *track, FpTime time)
{
  const guint32 thread = track != NULL ? track->thread : FP_NONE;
  FpCpu *timeline = &cpu->timeline;

  cpu->current = track;
  cpu->has_switched_to_current = FALSE;
  /* Under load a softirq is left to ksoftirqd. Another thread's packets would join it unseen. */
  if (track == NULL || !track->is_softirq_daemon)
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
