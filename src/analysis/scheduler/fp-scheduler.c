/* The scheduler's life, and the way of each event to the file that handles it. */
#include "model/fp-builder-edit.h"
#include "scheduler/fp-scheduler-private.h"

#include <glib/gi18n.h>

FpScheduler *
fp_scheduler_new (FpBuilder *builder)
{
  FpScheduler *self = g_new0 (FpScheduler, 1);

  self->builder = builder;
  self->capture = fp_builder_edit_capture (builder);
  self->range = (FpRange){ FP_TIME_MAX, FP_TIME_MIN };
  self->notes = fp_process_notes_new (builder);
  fp_scheduler_name_interrupts (self);
  return self;
}

FpProcessNotes *
fp_scheduler_get_process_notes (FpScheduler *scheduler)
{
  return scheduler->notes;
}

static inline guint32
get_thread (const FpTrack *track)
{
  return track != NULL ? track->thread : FP_NONE;
}

static FpTrack *
add_listing (FpScheduler *self, const FpKernelEvent *event)
{
  const FpTask *task = &event->listing.task;
  FpTrack *track = fp_scheduler_get_track (self, task, event->at.time);

  if (track != NULL && task->tid == task->pid)
    {
      fp_process_notes_set_name (self->notes, task->pid,
                                 self->capture->threads.data[track->thread].name);
      fp_process_notes_set_parent (self->notes, task->pid, event->listing.parent_pid, FALSE);
    }
  return track;
}

/* `cpu` may be NULL. */
static void
add_life_event (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  const FpTime time = event->at.time;
  FpTrack *track;

  switch (event->kind)
    {
    case FP_KERNEL_FORK:
      track = fp_scheduler_set_current (self, cpu, &event->fork.parent, time);
      if (event->fork.child.tid <= 0)
        break;
      fp_track_set_state (fp_scheduler_start_track (self, &event->fork.child, track, time), time,
                          FP_STATE_PREEMPTED);
      self->has_forks = TRUE;
      break;
    case FP_KERNEL_EXEC:
      if (event->exec.tid <= 0)
        break;
      fp_scheduler_take_over_tid (self, event->exec.tid, event->exec.old_tid, time);
      track = fp_scheduler_set_current (self, cpu, &(FpTask){ event->exec.tid, event->exec.tid },
                                        time);
      fp_scheduler_exec (self, track, event->exec.filename, time);
      break;
    case FP_KERNEL_EXIT:
      if ((track = fp_scheduler_set_current (self, cpu, &event->exit, time)) != NULL)
        track->is_exiting = TRUE;
      break;
    default:
      if ((track = add_listing (self, event)) != NULL)
        track->is_listed_asleep = event->listing.is_asleep;
    }
}

static inline void
add_cpu_event (FpScheduler *self, FpCpuTrack *cpu, const FpKernelEvent *event)
{
  switch (event->kind)
    {
    case FP_KERNEL_WAKING:
    case FP_KERNEL_WAKEUP:
    case FP_KERNEL_WAKEUP_NEW:
      fp_scheduler_wake (self, cpu, event);
      break;
    case FP_KERNEL_SYSCALL_ENTRY:
      fp_cpu_track_enter_syscall (cpu, event->syscall, event->at.time);
      break;
    case FP_KERNEL_SYSCALL_EXIT:
      fp_cpu_track_exit_syscall (cpu, event->syscall, event->at.time);
      break;
    case FP_KERNEL_INTERRUPT_ENTRY:
      fp_scheduler_enter_interrupt (self, cpu, event);
      break;
    case FP_KERNEL_INTERRUPT_EXIT:
      fp_scheduler_exit_interrupt (self, cpu, event);
      break;
    case FP_KERNEL_SOFTIRQ_RAISE:
      fp_scheduler_raise_softirq (self, cpu, event);
      break;
    case FP_KERNEL_BLOCK_COMPLETE:
      if (cpu->n_interrupts > 0)
        cpu->interrupts[cpu->n_interrupts - 1].cause = FP_STATE_WAIT_BLOCK_DEVICE;
      break;
    default:
      break;
    }
}

guint32
fp_scheduler_add_event (FpScheduler *scheduler, const FpKernelEvent *event)
{
  FpCpuTrack *cpu = fp_scheduler_visit (scheduler, event->at);
  const FpTask *current = &event->current;
  const FpTrack *track = NULL;
  FpTask translated;

  if (event->has_local_ids && scheduler->pid_namespace.presence != FP_NAMESPACE_ABSENT)
    {
      translated = fp_scheduler_translate_current (scheduler, event);
      current = &translated;
    }
  /* After an exec in another thread, the event already has the tid that the thread takes over. */
  if (G_UNLIKELY (event->kind == FP_KERNEL_EXEC))
    add_life_event (scheduler, cpu, event);
  if (current->tid >= 0)
    track = fp_scheduler_set_current (scheduler, cpu, current, event->at.time);
  if (track != NULL && current->tid != event->current.tid && event->current.tid > 0)
    scheduler->capture->threads.data[track->thread].vtid = event->current.tid;

  if (G_UNLIKELY (event->kind == FP_KERNEL_FORK || event->kind == FP_KERNEL_EXIT
                  || event->kind == FP_KERNEL_LISTING))
    add_life_event (scheduler, cpu, event);
  else if (cpu != NULL && event->kind == FP_KERNEL_SWITCH)
    track = fp_scheduler_switch (scheduler, cpu, event);
  else if (cpu != NULL)
    add_cpu_event (scheduler, cpu, event);
  return get_thread (track);
}

guint32
fp_scheduler_get_thread (FpScheduler *scheduler, const FpTask *task, FpTime time)
{
  return get_thread (fp_scheduler_get_track (scheduler, task, time));
}

guint32
fp_scheduler_find_thread (const FpScheduler *scheduler, gint64 tid)
{
  return get_thread (fp_scheduler_find_track (scheduler, tid));
}

guint32
fp_scheduler_get_current (const FpScheduler *scheduler, guint32 cpu)
{
  const FpCpuTrack *track = fp_scheduler_find_cpu (scheduler, cpu);
  return track != NULL ? get_thread (track->current) : FP_NONE;
}

gboolean
fp_scheduler_is_on_cpu (const FpScheduler *scheduler, guint32 thread)
{
  return thread < scheduler->tracks.len && scheduler->tracks.data[thread] != NULL
         && fp_scheduler_find_cpu_of (scheduler, scheduler->tracks.data[thread]) != NULL;
}

static void
finish_track (FpScheduler *self, FpTrack *track)
{
  const FpTime end = self->range.to;
  FpThread *thread = &self->capture->threads.data[track->thread];

  fp_scheduler_close_track (self, track);
  if (track->states.times.len == 0 && track->is_listed_asleep && self->capture->losses.len == 0)
    fp_track_set_state (track, self->range.from, FP_STATE_BLOCKED);
  if (fp_state_is_off_cpu (fp_track_get_state (track)))
    fp_scheduler_mark_gaps (self, track, FP_NONE, end);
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
  fp_states_clear (&cpu->unidentified.states);
  FP_COLUMN_CLEAR (cpu->wakes_by_unidentified);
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
  fp_scheduler_weigh_wakers (scheduler);
  fp_scheduler_finish_namespace (scheduler);
  fp_scheduler_mark_untraced_cpus (scheduler);
  FP_COLUMN_CLEAR (scheduler->wakes_to_silent_cpus);
  for (gsize i = 0; i < scheduler->tracks.len; i++)
    if (scheduler->tracks.data[i] != NULL)
      finish_track (scheduler, scheduler->tracks.data[i]);
  for (gsize i = 0; i < scheduler->cpus.len; i++)
    if (scheduler->cpus.data[i] != NULL)
      finish_cpu (scheduler, scheduler->cpus.data[i]);
  fp_scheduler_describe_processes (scheduler);

  for (gsize i = 0; i < scheduler->tracks.len; i++)
    g_free (scheduler->tracks.data[i]);
  fp_process_notes_free (scheduler->notes);
  fp_index_clear (&scheduler->pid_namespace.kernel_ids);
  fp_index_clear (&scheduler->cause_by_handler);
  FP_COLUMN_CLEAR (scheduler->tracks);
  FP_COLUMN_CLEAR (scheduler->cpus);
  fp_index_clear (&scheduler->thread_by_tid);
  g_free (scheduler);
}
