/* perf in a pid namespace, as in a container, numbers the task of each sample as the namespace
 * does, while the fields of tracepoints have the kernel's ids. This finds the kernel's id for each
 * local one, from the events that have both, and from who is on the CPU. */
#include "scheduler/fp-scheduler-private.h"

/* Until its kernel's id is known, a task goes by its local one plus this. */
#define PROVISIONAL ((gint64)1 << 32)

static void
remember (FpPidNamespace *space, gint64 local)
{
  if (local <= 0 || fp_index_lookup (&space->is_remembered, local, 0) != FP_NONE)
    return;
  fp_index_insert (&space->is_remembered, local, 0, TRUE);
  FP_COLUMN_APPEND (space->local_ids, local);
}

static gint64
get_id (FpPidNamespace *space, gint64 local)
{
  const guint32 known = fp_index_lookup (&space->kernel_ids, local, 0);

  if (known != FP_NONE || local <= 0)
    return known != FP_NONE ? (gint64)known : -1;
  remember (space, local);
  return PROVISIONAL + local;
}

static void
move_samples (FpScheduler *self, const FpTrack *from, const FpTrack *to)
{
  FpSamples *samples = &self->capture->threads.data[from->thread].samples;

  for (gsize i = 0; i < samples->rows.len; i++)
    fp_builder_add_sample (self->builder, to->thread, samples->times.data[i],
                           &samples->rows.data[i]);
  samples->times.len = samples->rows.len = 0;
}

static void
learn (FpScheduler *self, gint64 local, gint64 id)
{
  if (fp_index_lookup (&self->pid_namespace.kernel_ids, local, 0) == id)
    return;

  const FpTrack *provisional = fp_scheduler_find_track (self, PROVISIONAL + local);
  const FpTrack *known = fp_scheduler_find_track (self, id);

  fp_index_insert (&self->pid_namespace.kernel_ids, local, 0, id);
  fp_scheduler_renumber (self, PROVISIONAL + local, id);
  if (provisional != NULL && known != NULL)
    {
      move_samples (self, provisional, known);
      self->capture->threads.data[provisional->thread].tid = local;
    }
}

/* The kernel's id of the task in which the event fired, where its fields have it; or -1. */
static gint64
find_own_tid (const FpKernelEvent *event)
{
  switch (event->kind)
    {
    case FP_KERNEL_SWITCH:
      return event->context_switch.prev.tid;
    case FP_KERNEL_FORK:
      return event->fork.parent.tid;
    case FP_KERNEL_EXEC:
      return event->exec.tid;
    case FP_KERNEL_EXIT:
      return event->exit.tid;
    default:
      return -1;
    }
}

static void
decide (FpScheduler *self, const FpKernelEvent *event, gint64 own_tid)
{
  FpPidNamespace *space = &self->pid_namespace;

  /* Old kernels give 0 for a task that has exited. */
  if (event->current.tid == 0 && event->kind == FP_KERNEL_SWITCH
      && event->context_switch.leave >= FP_LEAVE_DEAD)
    return;
  space->presence = own_tid == event->current.tid ? FP_NAMESPACE_ABSENT : FP_NAMESPACE_PRESENT;
  for (gsize i = 0; space->presence == FP_NAMESPACE_PRESENT && i < space->local_ids.len; i++)
    fp_scheduler_renumber (self, space->local_ids.data[i],
                           get_id (space, space->local_ids.data[i]));
}

/* Whether a task whose kernel's id is not known is the one that a switch put on the CPU. */
static gboolean
is_switched_in (const FpScheduler *self, const FpCpuTrack *cpu, const FpTask *task)
{
  const FpPidNamespace *space = &self->pid_namespace;

  if (cpu == NULL || !cpu->has_switched_to_current || cpu->current == NULL)
    return FALSE;
  if (space->presence == FP_NAMESPACE_PRESENT && space->sees_all_tasks)
    return TRUE;
  return strncmp (task->comm, cpu->current->comm, FP_COMM_SIZE) == 0
         && (space->presence == FP_NAMESPACE_PRESENT
             || fp_scheduler_find_track (self, task->tid) == NULL);
}

static gboolean
has_kernel_id (const FpScheduler *self, const FpCpuTrack *cpu, gint64 local)
{
  const guint32 id = fp_index_lookup (&self->pid_namespace.kernel_ids, local, 0);
  const FpTrack *track = id != FP_NONE ? fp_scheduler_find_track (self, id) : NULL;

  /* A local id is free again when its task has exited. */
  return track != NULL
         && (fp_track_get_state (track) != FP_STATE_EXITED || cpu == NULL
             || cpu->previous == track);
}

FpTask
fp_scheduler_translate_current (FpScheduler *self, const FpKernelEvent *event)
{
  FpPidNamespace *space = &self->pid_namespace;
  const FpCpuTrack *cpu = fp_scheduler_find_cpu (self, event->at.cpu);
  const gint64 own_tid = MIN (find_own_tid (event), G_MAXINT32);
  FpTask task = event->current;

  if (task.tid < 0 || MAX (task.tid, task.pid) > G_MAXINT32)
    return task;
  if (space->presence == FP_NAMESPACE_UNDECIDED && own_tid > 0)
    decide (self, event, own_tid);
  if (space->presence == FP_NAMESPACE_ABSENT)
    return task;

  /* Every task outside the namespace is 0 there, like the idle task. */
  if (task.tid == 0)
    {
      space->sees_all_tasks = TRUE;
      if (cpu != NULL && cpu->has_switched_to_current)
        return (FpTask){ own_tid >= 0           ? own_tid
                         : cpu->current != NULL ? cpu->current->tid
                                                : 0,
                         -1 };
      return (FpTask){ space->presence == FP_NAMESPACE_PRESENT ? own_tid : 0, -1 };
    }

  if (own_tid > 0)
    learn (self, task.tid, own_tid);
  else if (!has_kernel_id (self, cpu, task.tid) && is_switched_in (self, cpu, &task)
           && cpu->current->tid <= G_MAXINT32)
    learn (self, task.tid, cpu->current->tid);

  if (space->presence == FP_NAMESPACE_PRESENT)
    {
      task.tid = get_id (space, task.tid);
      task.pid = get_id (space, task.pid);
    }
  else if (has_kernel_id (self, cpu, task.tid))
    {
      task.tid = get_id (space, task.tid);
      task.pid = -1;
    }
  else if (fp_scheduler_find_track (self, task.tid) == NULL)
    {
      remember (space, task.tid);
      remember (space, task.pid);
    }
  return task;
}

void
fp_scheduler_finish_namespace (FpScheduler *self)
{
  FpPidNamespace *space = &self->pid_namespace;

  /* A task that no event named by the kernel's id keeps its local one. */
  for (gsize i = 0; space->presence == FP_NAMESPACE_PRESENT && i < space->local_ids.len; i++)
    fp_scheduler_renumber (self, PROVISIONAL + space->local_ids.data[i], space->local_ids.data[i]);
  if (space->presence == FP_NAMESPACE_ABSENT)
    fp_index_clear (&space->kernel_ids);
  fp_index_clear (&space->is_remembered);
  FP_COLUMN_CLEAR (space->local_ids);
}
