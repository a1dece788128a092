/* Who runs where: threads' lives, switches, system calls, and gaps in the events. */
#include "readers/fp-scheduler-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* sched_switch fires a little before the switch, and a sample between them names the old task. */
#define MAX_SWITCH_NANOSECONDS 50000

#define USER_MODE ((FpStateChange){ FP_NONE, FP_STATE_USER })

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

static void
clear_states (FpStates *states)
{
  FP_COLUMN_CLEAR (states->times);
  FP_COLUMN_CLEAR (states->changes);
}

static void
forget_mode (FpTrack *track)
{
  track->mode = USER_MODE;
  track->mode_guessed_from = track->states.times.len;
  track->is_woken_early = FALSE;
}

static inline void
run (FpCpuTrack *cpu, FpTrack *track, FpTime time)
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

static void
await_stranger (FpCpuTrack *cpu, FpTime since)
{
  cpu->current = &cpu->stranger;
  cpu->stranger.states.times.len = cpu->stranger.states.changes.len = 0;
  cpu->unsigned_wakes.len = 0;
  forget_mode (&cpu->stranger);
  fp_track_set (&cpu->stranger, since, USER_MODE);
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
  await_stranger (cpu, self->range.from);
  return self->cpus.data[number] = cpu;
}

static inline FpCpuTrack *
find_cpu (const FpScheduler *self, guint32 number)
{
  return number < self->cpus.len ? self->cpus.data[number] : NULL;
}

/* The CPU on which it is believed to run, or NULL. */
static inline FpCpuTrack *
find_cpu_of (const FpScheduler *self, const FpTrack *track)
{
  FpCpuTrack *cpu = find_cpu (self, track->cpu);
  return cpu != NULL && cpu->current == track ? cpu : NULL;
}

/* The current task left unseen, some time after `since`. */
static void
lose_current (FpCpuTrack *cpu, FpTime since, FpTime until)
{
  FpTrack *track = cpu->current;

  if (track != NULL && track != &cpu->stranger)
    {
      fp_track_set_state (track, since, FP_STATE_UNKNOWN);
      forget_mode (track);
    }
  run (cpu, NULL, since);
  await_stranger (cpu, until);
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
      forget_mode (track);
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
      FpCpuTrack *cpu = find_cpu_of (self, old);

      if (cpu != NULL)
        lose_current (cpu, cpu->confirmed, time);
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
  const FpCpuTrack *track = find_cpu (scheduler, cpu);
  return track != NULL && track->current != NULL ? track->current->thread : FP_NONE;
}

gboolean
fp_scheduler_is_on_cpu (const FpScheduler *scheduler, guint32 thread)
{
  return thread < scheduler->tracks.len && scheduler->tracks.data[thread] != NULL
         && find_cpu_of (scheduler, scheduler->tracks.data[thread]) != NULL;
}

static inline void
widen_to_gaps (FpRange *doubt, const FpCpuTrack *cpu, FpTime since)
{
  if (G_LIKELY (cpu == NULL || cpu->gap_ends.len == 0) || FP_COLUMN_LAST (cpu->gap_ends) <= since)
    return;

  const gsize first = fp_times_find_after (cpu->gap_ends.data, cpu->gap_ends.len, since);
  doubt->from = MIN (doubt->from, cpu->gap_starts.data[first]);
  doubt->to = MAX (doubt->to, FP_COLUMN_LAST (cpu->gap_ends));
}

/* A thread that is off its CPU may have run in a gap, on that CPU, on the one that it waits for
 * or on the one where it turns up. Makes its state unknown if so. Returns the time since which none
 * of its events can be missing. */
FpTime
fp_scheduler_doubt (FpScheduler *self, FpTrack *track, guint32 other_cpu, FpTime now)
{
  const FpTime since
      = track->states.times.len > 0 ? FP_COLUMN_LAST (track->states.times) : self->range.from;
  FpRange doubt = { FP_TIME_MAX, since };

  widen_to_gaps (&doubt, find_cpu (self, track->cpu), since);
  widen_to_gaps (&doubt, find_cpu (self, other_cpu), since);
  if (fp_track_get_state (track) == FP_STATE_PREEMPTED)
    widen_to_gaps (&doubt, find_cpu (self, FP_COLUMN_LAST (track->states.changes).detail), since);
  if (G_UNLIKELY (doubt.from < now) && fp_track_get_state (track) != FP_STATE_UNKNOWN)
    {
      fp_track_set_state (track, doubt.from, FP_STATE_UNKNOWN);
      forget_mode (track);
    }
  return MIN (doubt.to, now);
}

static void
sign_wakes (FpScheduler *self, const FpCpuTrack *cpu, const FpTrack *waker)
{
  for (gsize i = 0; i < cpu->unsigned_wakes.len; i++)
    {
      const FpUnsignedWake *wake = &cpu->unsigned_wakes.data[i];
      FpStateChange *wait = &wake->sleeper->states.changes.data[wake->state];

      if (wake->sleeper == waker || wait->state != FP_STATE_BLOCKED || wait->detail != wake->wakeup)
        continue;
      wait->state = FP_STATE_WAIT_THREAD;
      self->capture->threads.data[wake->sleeper->thread].wakeups.data[wake->wakeup].waker
          = waker->thread;
    }
}

/* The stranger was `track` all along: it gets what the stranger did. */
static void
unmask_stranger (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  const FpTrack *stranger = &cpu->stranger;
  const FpTime since = MIN (stranger->states.times.data[0], now);

  fp_scheduler_doubt (self, track, cpu->number, now);
  if (track->states.times.len > 0 && FP_COLUMN_LAST (track->states.times) > since)
    {
      run (cpu, track, now);
      return;
    }
  forget_mode (track);
  for (gsize i = 0; i < stranger->states.times.len; i++)
    fp_track_set (track, MIN (stranger->states.times.data[i], now),
                  stranger->states.changes.data[i]);
  track->mode = stranger->mode;
  if (stranger->mode_guessed_from == G_MAXSIZE)
    track->mode_guessed_from = G_MAXSIZE;
  sign_wakes (self, cpu, track);
  run (cpu, track, since);
}

static inline void
take_from_other_cpu (FpScheduler *self, const FpTrack *track, FpTime now)
{
  FpCpuTrack *other = find_cpu_of (self, track);

  if (G_UNLIKELY (other != NULL))
    lose_current (other, other->confirmed, now);
}

/* An event shows that `track` is on the CPU, though no switch put it there. */
static void
correct_current (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  if (cpu->current != &cpu->stranger)
    lose_current (cpu, cpu->confirmed, now);
  if (track == NULL)
    run (cpu, NULL, now);
  else
    {
      take_from_other_cpu (self, track, now);
      unmask_stranger (self, cpu, track, now);
      fp_cpu_track_update (cpu, now);
    }
  clear_states (&cpu->stranger.states);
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
      correct_current (scheduler, cpu, track, at.time);
      cpu->confirmed = at.time;
    }
  return track != NULL ? track->thread : FP_NONE;
}

static inline void
switch_in (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  take_from_other_cpu (self, track, now);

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
    correct_current (scheduler, cpu, from, at.time);
  if (from != NULL)
    fp_track_set (from, at.time,
                  leave == FP_LEAVE_RUNNABLE  ? (FpStateChange){ at.cpu, FP_STATE_PREEMPTED }
                  : leave == FP_LEAVE_BLOCKED ? (FpStateChange){ FP_NONE, FP_STATE_BLOCKED }
                                              : (FpStateChange){ FP_NONE, FP_STATE_EXITED });

  cpu->current = NULL;
  FpTrack *to = fp_scheduler_get_live_track (scheduler, next, at.time);
  if (to != NULL)
    switch_in (scheduler, cpu, to, at.time);
  run (cpu, to, at.time);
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
  FpCpuTrack *cpu = find_cpu_of (self, old);
  FpTrack *heir = fp_scheduler_start_track (self, &(FpTask){ tid, tid }, old->thread, at.time);

  heir->mode = old->mode;
  fp_track_set_state (old, at.time, FP_STATE_EXITED);
  fp_track_set (heir, at.time, heir->mode);
  if (cpu != NULL)
    run (cpu, heir, at.time);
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
  set_mode (cpu, at.time, USER_MODE);
}

void
fp_scheduler_pass_time (FpScheduler *scheduler, FpMoment at)
{
  fp_scheduler_visit (scheduler, at);
}

static void
add_gap (FpCpuTrack *cpu, FpRange gap)
{
  if (cpu->gap_ends.len > 0 && gap.from <= FP_COLUMN_LAST (cpu->gap_ends))
    FP_COLUMN_LAST (cpu->gap_ends) = MAX (FP_COLUMN_LAST (cpu->gap_ends), gap.to);
  else
    {
      FP_COLUMN_APPEND (cpu->gap_starts, gap.from);
      FP_COLUMN_APPEND (cpu->gap_ends, gap.to);
    }
  cpu->n_interrupts = 0;
  lose_current (cpu, gap.from, FP_COLUMN_LAST (cpu->gap_ends));
}

void
fp_scheduler_lose (FpScheduler *scheduler, FpMoment at, FpTime until)
{
  const FpRange gap = { at.time, MAX (at.time, until) };
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, at);

  if (cpu != NULL)
    add_gap (cpu, gap);
  for (gsize i = 0; at.cpu == FP_NONE && i < scheduler->cpus.len; i++)
    if (scheduler->cpus.data[i] != NULL)
      add_gap (scheduler->cpus.data[i], gap);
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
      clear_states (&track->states);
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
    run (cpu, NULL, self->range.to);
  if (self->has_switches && self->capture->cpus.data[cpu->number].times.len == 0)
    self->capture->cpus.data[cpu->number] = cpu->timeline;
  else
    {
      FP_COLUMN_CLEAR (cpu->timeline.times);
      FP_COLUMN_CLEAR (cpu->timeline.threads);
    }
  clear_states (&cpu->stranger.states);
  FP_COLUMN_CLEAR (cpu->unsigned_wakes);
  FP_COLUMN_CLEAR (cpu->gap_starts);
  FP_COLUMN_CLEAR (cpu->gap_ends);
  g_free (cpu);
}

static void
warn_of_missing_events (const FpScheduler *self)
{
  if (self->has_switches && !self->has_wakes)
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
