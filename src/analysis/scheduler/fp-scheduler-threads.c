/* Who runs where: threads' lives, switches and system calls. */
#include "model/fp-roles.h"
#include "scheduler/fp-scheduler-private.h"

/* sched_switch fires a little before the switch, and a sample between them names the old task. */
#define MAX_SWITCH_NANOSECONDS 50000

static gboolean
has_name (const FpTrack *track, const FpTask *task)
{
  return *task->comm == '\0'
         || strncmp (track->comm, task->comm,
                     task->is_comm_cut ? strnlen (task->comm, FP_COMM_SIZE) : FP_COMM_SIZE)
                == 0;
}

static void
update_name (FpScheduler *self, FpTrack *track, const FpTask *task)
{
  if (has_name (track, task))
    return;

  const FpNameId name
      = fp_builder_intern (self->builder, task->comm, (gssize)strnlen (task->comm, FP_COMM_SIZE));
  const char *text = fp_capture_get_name (self->capture, name);

  memcpy (track->comm, task->comm, FP_COMM_SIZE);
  track->is_softirq_daemon = g_str_has_prefix (text, "ksoftirq");
  track->was_launcher |= fp_name_is_launcher (text);
  fp_builder_name_thread (self->builder, track->thread, name);
}

static inline FpTrack *
describe (FpScheduler *self, FpTrack *track, const FpTask *task, FpTime time)
{
  self->recent_tracks[(guint64)track->tid % FP_N_RECENT_TRACKS] = track;
  if (G_UNLIKELY (memcmp (track->comm, task->comm, FP_COMM_SIZE) != 0))
    update_name (self, track, task);
  if (G_UNLIKELY (task->pid > 0 && !track->has_process))
    {
      track->has_process = TRUE;
      fp_builder_place_thread (self->builder, track->thread, task->pid, time);
    }
  return track;
}

static void
set_tid (FpScheduler *self, FpTrack *track, gint64 tid)
{
  track->tid = tid;
  self->recent_tracks[(guint64)tid % FP_N_RECENT_TRACKS] = track;
  fp_index_insert (&self->thread_by_tid, tid, 0, track->thread);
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

      *track = (FpTrack){
        .states = *earlier, .thread = thread, .cpu = FP_NONE, .exec_time = FP_TIME_MIN
      };
      *earlier = (FpStates){ 0 };
      fp_track_forget_mode (track);
    }
  set_tid (self, self->tracks.data[thread], tid);
  return self->tracks.data[thread];
}

FpTrack *
fp_scheduler_get_track (FpScheduler *self, const FpTask *task, FpTime time)
{
  if (task->tid <= 0)
    return NULL;

  FpTrack *track = fp_scheduler_find_track (self, task->tid);
  if (G_UNLIKELY (track == NULL))
    track = add_track (self, fp_builder_get_thread (self->builder, task->pid, task->tid, time),
                       task->tid);
  return describe (self, track, task, time);
}

/* A track that has `new_id` already keeps it. */
void
fp_scheduler_renumber (FpScheduler *self, gint64 id, gint64 new_id)
{
  FpTrack *track = fp_scheduler_find_track (self, id);

  fp_builder_renumber (self->builder, id, new_id);
  if (track == NULL)
    return;
  fp_index_remove (&self->thread_by_tid, id, 0);
  self->recent_tracks[(guint64)id % FP_N_RECENT_TRACKS] = NULL;
  if (fp_scheduler_find_track (self, new_id) == NULL)
    set_tid (self, track, new_id);
}

/* Its life ends only now, as a zombie can come back on a CPU. */
void
fp_scheduler_close_track (FpScheduler *self, FpTrack *track)
{
  if (track->is_exiting && fp_track_get_state (track) == FP_STATE_BLOCKED)
    FP_COLUMN_LAST (track->states.changes).state = FP_STATE_EXITED;
  /* A kernel that spells death in another way meant "parked". */
  if (track->may_be_parked && self->has_certain_deaths
      && fp_track_get_state (track) == FP_STATE_EXITED)
    FP_COLUMN_LAST (track->states.changes).state = FP_STATE_BLOCKED;
  if (fp_track_get_state (track) == FP_STATE_EXITED)
    fp_builder_end_thread (self->builder, track->thread, FP_COLUMN_LAST (track->states.times));
}

FpTrack *
fp_scheduler_start_track (FpScheduler *self,
                          const FpTask *task,
                          const FpTrack *creator,
                          FpTime time)
{
  FpTrack *old = fp_scheduler_find_track (self, task->tid);

  if (old != NULL)
    {
      FpCpuTrack *cpu = fp_scheduler_find_cpu_of (self, old);

      if (cpu != NULL)
        fp_cpu_track_lose_current (cpu, cpu->confirmed, time);
      old->may_be_parked = FALSE;
      fp_scheduler_close_track (self, old);
      if (fp_track_get_state (old) != FP_STATE_EXITED)
        fp_track_set_state (old, time, FP_STATE_EXITED);
    }

  const guint32 thread = fp_builder_start_thread (
      self->builder, task->pid, task->tid, creator != NULL ? creator->thread : FP_NONE, time);
  FpTrack *track = add_track (self, thread, task->tid);

  track->executable = creator != NULL ? creator->executable : FP_NO_NAME;
  return describe (self, track, task, time);
}

static G_GNUC_NO_INLINE FpTrack *
revive_or_replace (FpScheduler *self, FpTrack *exited, const FpTask *task, FpTime time)
{
  /* With forks in the trace, a reused tid would have had one. */
  if (!(self->has_forks || exited->may_be_parked) || !has_name (exited, task))
    return fp_scheduler_start_track (self, task, NULL, time);
  exited->may_be_parked = FALSE;
  FP_COLUMN_LAST (exited->states.changes).state = FP_STATE_BLOCKED;
  return describe (self, exited, task, time);
}

/* For an event that only a living thread has. */
FpTrack *
fp_scheduler_get_live_track (FpScheduler *self, const FpTask *task, FpTime time)
{
  if (task->tid <= 0)
    return NULL;

  FpTrack *track = fp_scheduler_find_track (self, task->tid);
  if (G_UNLIKELY (track == NULL))
    return fp_scheduler_get_track (self, task, time);
  if (G_UNLIKELY (fp_track_get_state (track) == FP_STATE_EXITED))
    return revive_or_replace (self, track, task, time);
  return describe (self, track, task, time);
}

static void
exchange_tids (FpScheduler *self, FpTrack *a, FpTrack *b)
{
  const gint64 first = a->tid;

  set_tid (self, a, b->tid);
  set_tid (self, b, first);
}

static gboolean
may_share_process (const FpScheduler *self, const FpTrack *a, const FpTrack *b)
{
  const FpThread *threads = self->capture->threads.data;

  return !a->has_process || !b->has_process
         || threads[a->thread].process == threads[b->thread].process;
}

static gboolean
is_leaving (const FpCpuTrack *cpu, const FpTrack *track, FpTime time)
{
  return cpu->current != &cpu->unidentified && track == cpu->previous
         && (guint64)time - (guint64)cpu->switched <= MAX_SWITCH_NANOSECONDS;
}

/* A thread that calls exec waits for the main thread to exit, and exchanges tids with it. That is
 * before the exec's own event, so in between, events name each of the two as the other. */
static G_GNUC_NO_INLINE void
follow_exchange (FpScheduler *self, const FpCpuTrack *cpu, gint64 named_tid, FpTime time)
{
  FpTrack *named = fp_scheduler_find_track (self, named_tid);

  if (named == NULL || !cpu->has_switched_to_current || is_leaving (cpu, named, time)
      || !may_share_process (self, named, cpu->current))
    return;
  if (fp_scheduler_find_cpu_of (self, named) != NULL
          ? named->is_exiting || cpu->current->is_exiting
          : fp_track_get_state (named) == FP_STATE_EXITED && !named->may_be_parked)
    exchange_tids (self, named, cpu->current);
}

static inline gboolean
is_current (FpScheduler *self, const FpCpuTrack *cpu, const FpTask *task, FpTime time)
{
  if (cpu->current == NULL)
    return task->tid == 0;
  if (G_UNLIKELY (cpu->current->tid != task->tid))
    follow_exchange (self, cpu, task->tid, time);
  return cpu->current->tid == task->tid;
}

/* For an event that names the task in which it fired. `cpu` may be NULL. */
FpTrack *
fp_scheduler_set_current (FpScheduler *self, FpCpuTrack *cpu, const FpTask *task, FpTime time)
{
  if (cpu == NULL || task->tid < 0)
    return fp_scheduler_get_track (self, task, time);
  if (G_LIKELY (is_current (self, cpu, task, time)))
    {
      cpu->confirmed = time;
      return cpu->current != NULL ? describe (self, cpu->current, task, time) : NULL;
    }

  FpTrack *track = fp_scheduler_get_track (self, task, time);
  if (is_leaving (cpu, track, time))
    return track;
  track = fp_scheduler_get_live_track (self, task, time);
  fp_scheduler_correct_current (self, cpu, track, time);
  cpu->confirmed = time;
  return track;
}

static inline void
switch_out (FpScheduler *self, FpTrack *track, FpLeave leave, FpMoment at)
{
  if (leave == FP_LEAVE_RUNNABLE)
    fp_track_set (track, at.time, (FpStateChange){ at.cpu, FP_STATE_PREEMPTED });
  else if (G_LIKELY (leave == FP_LEAVE_BLOCKED))
    fp_track_set_state (track, at.time, FP_STATE_BLOCKED);
  else
    {
      track->may_be_parked = leave == FP_LEAVE_DEAD_OR_PARKED && !track->is_exiting;
      self->has_certain_deaths |= leave == FP_LEAVE_DEAD;
      fp_track_set_state (track, at.time, FP_STATE_EXITED);
    }
}

static inline void
switch_in (FpScheduler *self, FpCpuTrack *cpu, FpTrack *track, FpTime now)
{
  fp_scheduler_take_from_other_cpu (self, track, now);

  const FpTime sure_from = fp_scheduler_mark_gaps (self, track, cpu->number, now);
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

/* Returns the track that leaves. */
FpTrack *
fp_scheduler_switch (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  const FpTime time = event->at.time;
  const FpTask *prev = &event->context_switch.prev;
  FpTrack *from;

  if (G_LIKELY (is_current (self, cpu, prev, time)))
    from = cpu->current != NULL ? describe (self, cpu->current, prev, time) : NULL;
  else if ((from = fp_scheduler_get_live_track (self, prev, time)) != cpu->current)
    fp_scheduler_correct_current (self, cpu, from, time);
  if (from != NULL)
    switch_out (self, from, event->context_switch.leave, event->at);

  cpu->current = NULL;
  FpTrack *to = fp_scheduler_get_live_track (self, &event->context_switch.next, time);
  if (to != NULL)
    switch_in (self, cpu, to, time);
  fp_cpu_track_run (cpu, to, time);
  fp_cpu_track_leave_interrupts (cpu);
  cpu->has_switched_to_current = TRUE;
  cpu->previous = from;
  cpu->switched = cpu->confirmed = time;
  self->has_switches = TRUE;
  return from;
}

/* At its exec, a thread that is not the main one ends, and goes on as the main one. */
void
fp_scheduler_take_over_tid (FpScheduler *self, gint64 tid, gint64 old_tid, FpTime time)
{
  FpTrack *old = old_tid != tid ? fp_scheduler_find_track (self, old_tid) : NULL;
  FpTrack *leader = fp_scheduler_find_track (self, tid);

  if (old != NULL && leader != NULL && self->capture->threads.data[leader->thread].tid == old_tid)
    {
      exchange_tids (self, old, leader);
      old = leader;
    }

  FpCpuTrack *cpu = old != NULL ? fp_scheduler_find_cpu_of (self, old) : NULL;
  if (cpu == NULL)
    return;
  if (leader != NULL)
    fp_scheduler_get_track (self, &(FpTask){ tid, tid }, time);
  describe (self, old, &(FpTask){ old_tid, tid }, time);

  FpTrack *heir = fp_scheduler_start_track (self, &(FpTask){ tid, tid }, old, time);
  heir->mode = old->mode;
  fp_track_set_state (old, time, FP_STATE_EXITED);
  fp_track_set (heir, time, heir->mode);
  fp_cpu_track_run (cpu, heir, time);
}

static inline void
set_mode (FpCpuTrack *cpu, FpTime time, FpStateChange mode)
{
  FpTrack *track = cpu->current;

  fp_cpu_track_leave_interrupts (cpu);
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
fp_cpu_track_enter_syscall (FpCpuTrack *cpu, FpNameId name, FpTime time)
{
  if (cpu->current != NULL)
    set_mode (cpu, time, get_syscall_mode (name));
}

void
fp_cpu_track_exit_syscall (FpCpuTrack *cpu, FpNameId name, FpTime time)
{
  if (cpu->current == NULL)
    return;

  /* A first exit shows that the thread has been in this call since it was first seen. */
  FpStates *states = &cpu->current->states;
  for (gsize i = cpu->current->mode_guessed_from; i < states->changes.len; i++)
    if (states->changes.data[i].state == FP_STATE_USER)
      states->changes.data[i] = get_syscall_mode (name);
  set_mode (cpu, time, FP_USER_MODE);
}
