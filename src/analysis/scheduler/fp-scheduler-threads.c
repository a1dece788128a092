/* Who runs where: threads' lives, switches and system calls. */
#include "scheduler/fp-scheduler-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* sched_switch fires a little before the switch, and a sample between them names the old task. */
#define MAX_SWITCH_NANOSECONDS 50000

FpScheduler *
fp_scheduler_new (FpBuilder *builder)
{
  FpScheduler *self = g_new0 (FpScheduler, 1);

  self->builder = builder;
  self->capture = fp_builder_get_capture (builder);
  self->range = (FpRange){ FP_TIME_MAX, FP_TIME_MIN };
  fp_scheduler_name_interrupts (self);
  return self;
}

FpCpuTrack *
fp_scheduler_add_cpu (FpScheduler *self, guint32 number)
{
  if (number >= FP_MAX_CPUS)
    return NULL;

  FpCpuTrack *cpu = g_new0 (FpCpuTrack, 1);
  while (self->cpus.len <= number)
    FP_COLUMN_APPEND (self->cpus, NULL);
  cpu->number = number;
  cpu->stranger.thread = FP_NONE;
  cpu->confirmed = cpu->switched = self->range.from;
  fp_cpu_track_await_stranger (cpu, self->range.from);
  return self->cpus.data[number] = cpu;
}

static void
rename_track (FpScheduler *self, FpTrack *track, const char *comm)
{
  const gsize length = strnlen (comm, FP_COMM_SIZE);

  memset (track->comm, 0, FP_COMM_SIZE);
  memcpy (track->comm, comm, length);
  track->is_softirq_daemon = strncmp (track->comm, "ksoftirqd/", strlen ("ksoftirqd/")) == 0;
  fp_builder_name_thread (self->builder, track->thread,
                          fp_builder_intern (self->builder, comm, (gssize)length));
}

static inline FpTrack *
describe (FpScheduler *self, FpTrack *track, const FpTask *task, FpTime time)
{
  if (task->comm != NULL && G_UNLIKELY (strncmp (track->comm, task->comm, FP_COMM_SIZE) != 0))
    rename_track (self, track, task->comm);
  if (G_UNLIKELY (task->pid > 0 && !track->has_process))
    {
      track->has_process = TRUE;
      fp_builder_place_thread (self->builder, track->thread, task->pid, time);
    }
  return track;
}

static FpTrack *
add_track (FpScheduler *self, guint32 thread, gint64 tid)
{
  while (self->tracks.len <= thread)
    FP_COLUMN_APPEND (self->tracks, NULL);
  if (self->tracks.data[thread] == NULL)
    {
      FpTrack *track = self->tracks.data[thread] = g_new (FpTrack, 1);
      FpStates *earlier = &self->capture->threads.data[thread].states;

      *track = (FpTrack){ .states = *earlier, .thread = thread, .cpu = FP_NONE };
      *earlier = (FpStates){ 0 };
      fp_track_forget_mode (track);
    }
  fp_index_insert (&self->thread_by_tid, tid, 0, thread);
  return self->tracks.data[thread];
}

static inline FpTrack *
get_track (FpScheduler *self, const FpTask *task, FpTime time)
{
  if (task->tid <= 0)
    return NULL;

  const guint32 thread = fp_index_lookup (&self->thread_by_tid, task->tid, 0);
  FpTrack *track
      = G_LIKELY (thread != FP_NONE)
            ? self->tracks.data[thread]
            : add_track (self, fp_builder_get_thread (self->builder, task->pid, task->tid, time),
                         task->tid);
  return describe (self, track, task, time);
}

/* Its life ends only now, as a zombie can come back on a CPU. */
static void
close_track (FpScheduler *self, FpTrack *track)
{
  if (track->is_exiting && fp_track_get_state (track) == FP_STATE_BLOCKED)
    FP_COLUMN_LAST (track->states.changes).state = FP_STATE_EXITED;
  if (fp_track_get_state (track) == FP_STATE_EXITED)
    fp_builder_end_thread (self->builder, track->thread, FP_COLUMN_LAST (track->states.times));
}

FpTrack *
fp_scheduler_start_track (FpScheduler *self, const FpTask *task, guint32 creator, FpTime time)
{
  const guint32 namesake = fp_scheduler_find_thread (self, task->tid);

  if (namesake != FP_NONE)
    {
      FpTrack *old = self->tracks.data[namesake];
      FpCpuTrack *cpu = fp_scheduler_find_cpu_of (self, old);

      if (cpu != NULL)
        fp_cpu_track_lose_current (cpu, cpu->confirmed, time);
      close_track (self, old);
      if (fp_track_get_state (old) != FP_STATE_EXITED)
        fp_track_set_state (old, time, FP_STATE_EXITED);
    }

  const guint32 thread
      = fp_builder_start_thread (self->builder, task->pid, task->tid, creator, time);
  return describe (self, add_track (self, thread, task->tid), task, time);
}

/* For an event that only a living thread has. */
FpTrack *
fp_scheduler_get_live_track (FpScheduler *self, const FpTask *task, FpTime time)
{
  const guint32 thread = fp_index_lookup (&self->thread_by_tid, task->tid, 0);

  if (G_UNLIKELY (thread == FP_NONE))
    return get_track (self, task, time);

  FpTrack *track = self->tracks.data[thread];
  if (G_UNLIKELY (fp_track_get_state (track) == FP_STATE_EXITED))
    {
      /* With forks in the trace, a reused tid would have had one. */
      if (!self->has_forks
          || (task->comm != NULL && strncmp (track->comm, task->comm, FP_COMM_SIZE) != 0))
        return fp_scheduler_start_track (self, task, FP_NONE, time);
      FP_COLUMN_LAST (track->states.changes).state = FP_STATE_BLOCKED;
    }
  return describe (self, track, task, time);
}

guint32
fp_scheduler_get_thread (FpScheduler *scheduler, const FpTask *task, FpTime time)
{
  const FpTrack *track = get_track (scheduler, task, time);
  return track != NULL ? track->thread : FP_NONE;
}

guint32
fp_scheduler_find_thread (const FpScheduler *scheduler, gint64 tid)
{
  return fp_index_lookup (&scheduler->thread_by_tid, tid, 0);
}

guint32
fp_scheduler_get_current (const FpScheduler *scheduler, guint32 cpu)
{
  const FpCpuTrack *track = fp_scheduler_find_cpu (scheduler, cpu);
  return track != NULL && track->current != NULL ? track->current->thread : FP_NONE;
}

gboolean
fp_scheduler_is_on_cpu (const FpScheduler *scheduler, guint32 thread)
{
  return thread < scheduler->tracks.len && scheduler->tracks.data[thread] != NULL
         && fp_scheduler_find_cpu_of (scheduler, scheduler->tracks.data[thread]) != NULL;
}

guint32
fp_scheduler_set_current (FpScheduler *scheduler, FpMoment at, const FpTask *task)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);
  FpTrack *track = get_track (scheduler, task, at.time);

  if (cpu == NULL || task->tid < 0)
    return track != NULL ? track->thread : FP_NONE;
  if (G_LIKELY (cpu->current == track))
    cpu->confirmed = at.time;
  else if (cpu->current == &cpu->stranger || track != cpu->previous
           || (guint64)at.time - (guint64)cpu->switched > MAX_SWITCH_NANOSECONDS)
    {
      track = fp_scheduler_get_live_track (scheduler, task, at.time);
      fp_scheduler_correct_current (scheduler, cpu, track, at.time);
      cpu->confirmed = at.time;
    }
  return track != NULL ? track->thread : FP_NONE;
}

static inline void
switch_in (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  fp_scheduler_take_from_other_cpu (self, track, now);

  const FpTime sure_from = fp_scheduler_doubt (self, track, cpu->number, now);
  const FpState state = fp_track_get_state (track);
  const FpStateChange runnable = { cpu->number, FP_STATE_PREEMPTED };

  if (G_LIKELY (state == FP_STATE_PREEMPTED)
      || (state == FP_STATE_BLOCKED && track->is_woken_early))
    FP_COLUMN_LAST (track->states.changes) = runnable;
  else if (track->states.times.len == 0 && self->has_wakes && sure_from == self->range.from)
    fp_track_set (track, sure_from, runnable);
  track->is_woken_early = FALSE;
  fp_track_set (track, now, track->mode);
}

guint32
fp_scheduler_switch (
    FpScheduler *scheduler, FpMoment at, const FpTask *prev, FpLeave leave, const FpTask *next)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu == NULL)
    return FP_NONE;

  FpTrack *from = fp_scheduler_get_live_track (scheduler, prev, at.time);
  if (G_UNLIKELY (cpu->current != from))
    fp_scheduler_correct_current (scheduler, cpu, from, at.time);
  if (from != NULL)
    fp_track_set (from, at.time,
                  leave == FP_LEAVE_RUNNABLE  ? (FpStateChange){ at.cpu, FP_STATE_PREEMPTED }
                  : leave == FP_LEAVE_BLOCKED ? (FpStateChange){ FP_NONE, FP_STATE_BLOCKED }
                                              : (FpStateChange){ FP_NONE, FP_STATE_EXITED });

  cpu->current = NULL;
  FpTrack *to = fp_scheduler_get_live_track (scheduler, next, at.time);
  if (to != NULL)
    switch_in (scheduler, cpu, to, at.time);
  fp_cpu_track_run (cpu, to, at.time);
  cpu->n_interrupts = 0;
  cpu->previous = from;
  cpu->switched = cpu->confirmed = at.time;
  scheduler->has_switches = TRUE;
  return from != NULL ? from->thread : FP_NONE;
}

guint32
fp_scheduler_fork (FpScheduler *scheduler, FpMoment at, const FpTask *parent, const FpTask *child)
{
  const guint32 creator = fp_scheduler_set_current (scheduler, at, parent);

  if (child->tid <= 0)
    return FP_NONE;

  FpTrack *track = fp_scheduler_start_track (scheduler, child, creator, at.time);
  fp_track_set_state (track, at.time, FP_STATE_PREEMPTED);
  scheduler->has_forks = TRUE;
  return track->thread;
}

guint32
fp_scheduler_recall_fork (FpScheduler *scheduler,
                          FpTime time,
                          const FpTask *parent,
                          const FpTask *child)
{
  const guint32 creator = fp_scheduler_get_thread (scheduler, parent, time);
  return child->tid > 0 ? fp_scheduler_start_track (scheduler, child, creator, time)->thread
                        : FP_NONE;
}

/* The thread goes on under the tid of its process's main thread, which the kernel has ended. */
static void
take_over_tid (FpScheduler *self, FpMoment at, FpTrack *old, gint64 tid)
{
  FpCpuTrack *cpu = fp_scheduler_find_cpu_of (self, old);
  FpTrack *heir = fp_scheduler_start_track (self, &(FpTask){ tid, tid }, old->thread, at.time);

  heir->mode = old->mode;
  fp_track_set_state (old, at.time, FP_STATE_EXITED);
  fp_track_set (heir, at.time, heir->mode);
  if (cpu != NULL)
    fp_cpu_track_run (cpu, heir, at.time);
}

void
fp_scheduler_exec (
    FpScheduler *scheduler, FpMoment at, gint64 tid, gint64 old_tid, const char *filename)
{
  if (tid <= 0)
    return;

  const guint32 old = old_tid != tid ? fp_scheduler_find_thread (scheduler, old_tid) : FP_NONE;
  if (old != FP_NONE && fp_scheduler_is_on_cpu (scheduler, old))
    take_over_tid (scheduler, at, scheduler->tracks.data[old], tid);

  const char *slash = strrchr (filename, '/');
  char comm[FP_COMM_SIZE];
  g_strlcpy (comm, slash != NULL ? slash + 1 : filename, sizeof comm);

  const FpTask task = { tid, tid, *comm != '\0' ? comm : NULL };
  fp_scheduler_set_current (scheduler, at, &(FpTask){ tid, tid });
  fp_builder_exec (scheduler->builder, fp_scheduler_get_thread (scheduler, &task, at.time),
                   at.time);
}

void
fp_scheduler_exit (FpScheduler *scheduler, FpMoment at, const FpTask *task)
{
  const guint32 thread = fp_scheduler_set_current (scheduler, at, task);

  if (thread != FP_NONE)
    scheduler->tracks.data[thread]->is_exiting = TRUE;
}

guint32
fp_scheduler_dump (FpScheduler *scheduler, FpTime time, const FpTask *task, gboolean is_asleep)
{
  FpTrack *track = get_track (scheduler, task, time);

  fp_scheduler_visit (scheduler, (FpMoment){ time, FP_NONE });
  if (track == NULL)
    return FP_NONE;
  track->is_dumped_asleep = is_asleep;
  return track->thread;
}

/* No interrupt makes a system call, so any that is open lost its exit. */
static inline void
set_mode (FpCpuTrack *cpu, FpTime time, FpStateChange mode)
{
  FpTrack *track = cpu->current;

  cpu->n_interrupts = 0;
  cpu->network_raiser = NULL;
  track->mode = mode;
  track->mode_guessed_from = G_MAXSIZE;
  track->is_woken_early = FALSE;
  fp_track_set (track, time, mode);
}

static inline FpStateChange
get_syscall_mode (FpNameId name)
{
  return (FpStateChange){ name != FP_NO_NAME ? name : FP_NONE, FP_STATE_SYSCALL };
}

void
fp_scheduler_enter_syscall (FpScheduler *scheduler, FpMoment at, FpNameId name)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu != NULL && cpu->current != NULL)
    set_mode (cpu, at.time, get_syscall_mode (name));
}

void
fp_scheduler_exit_syscall (FpScheduler *scheduler, FpMoment at, FpNameId name)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu == NULL || cpu->current == NULL)
    return;

  /* A first exit shows that the thread has been in this call since it was first seen. */
  FpStates *states = &cpu->current->states;
  for (gsize i = cpu->current->mode_guessed_from; i < states->changes.len; i++)
    if (states->changes.data[i].state == FP_STATE_USER)
      states->changes.data[i] = get_syscall_mode (name);
  set_mode (cpu, at.time, FP_USER_MODE);
}

void
fp_scheduler_pass_time (FpScheduler *scheduler, FpMoment at)
{
  fp_scheduler_visit (scheduler, at);
}

static void
finish_track (FpScheduler *self, FpTrack *track)
{
  const FpTime end = self->range.to;
  FpThread *thread = &self->capture->threads.data[track->thread];

  close_track (self, track);
  if (track->states.times.len == 0 && track->is_dumped_asleep && self->capture->losses.len == 0)
    fp_track_set_state (track, self->range.from, FP_STATE_BLOCKED);
  if (fp_state_is_off_cpu (fp_track_get_state (track)))
    fp_scheduler_doubt (self, track, FP_NONE, end);
  if (end < self->capture->range.to && fp_track_get_state (track) != FP_STATE_EXITED
      && track->states.times.len > 0)
    fp_track_set_state (track, end, FP_STATE_UNKNOWN);

  if (self->has_switches)
    thread->states = track->states;
  else
    {
      fp_states_clear (&track->states);
      FP_COLUMN_CLEAR (thread->wakeups);
    }
  if (!track->has_process)
    fp_builder_place_thread (self->builder, track->thread, -1, end);
  g_free (track);
}

static void
finish_cpu (FpScheduler *self, FpCpuTrack *cpu)
{
  while (self->has_switches && self->capture->cpus.len <= cpu->number)
    FP_COLUMN_APPEND (self->capture->cpus, (FpCpu){ 0 });
  if (self->range.to < self->capture->range.to)
    fp_cpu_track_run (cpu, NULL, self->range.to);
  if (self->has_switches && self->capture->cpus.data[cpu->number].times.len == 0)
    self->capture->cpus.data[cpu->number] = cpu->timeline;
  else
    {
      FP_COLUMN_CLEAR (cpu->timeline.times);
      FP_COLUMN_CLEAR (cpu->timeline.threads);
    }
  fp_states_clear (&cpu->stranger.states);
  FP_COLUMN_CLEAR (cpu->unsigned_wakes);
  FP_COLUMN_CLEAR (cpu->gap_starts);
  FP_COLUMN_CLEAR (cpu->gap_ends);
  g_free (cpu);
}

static void
warn_of_missing_events (const FpScheduler *self)
{
  if (self->has_switches && !self->has_wakes && !self->capture->is_partial)
    fp_builder_warn (self->builder, _ ("The trace has no wake-ups, so no wait has a cause. Record "
                                       "the event sched_waking too."));
  else if (self->has_switches && self->has_unchecked_wakers && !self->has_timers)
    fp_builder_warn (self->builder,
                     _ ("The trace has no timer events, so a wait that a timer ended may be put "
                        "down to the thread that it interrupted. Record the events "
                        "hrtimer_expire_entry and hrtimer_expire_exit too."));
}

void
fp_scheduler_finish (FpScheduler *scheduler)
{
  warn_of_missing_events (scheduler);
  fp_scheduler_doubt_untraced_cpus (scheduler);
  FP_COLUMN_CLEAR (scheduler->blind_wakes);
  for (gsize i = 0; i < scheduler->tracks.len; i++)
    if (scheduler->tracks.data[i] != NULL)
      finish_track (scheduler, scheduler->tracks.data[i]);
  for (gsize i = 0; i < scheduler->cpus.len; i++)
    if (scheduler->cpus.data[i] != NULL)
      finish_cpu (scheduler, scheduler->cpus.data[i]);
  FP_COLUMN_CLEAR (scheduler->tracks);
  FP_COLUMN_CLEAR (scheduler->cpus);
  fp_index_clear (&scheduler->thread_by_tid);
  g_free (scheduler);
}
