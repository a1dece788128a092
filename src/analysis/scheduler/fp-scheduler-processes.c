/* What tells processes apart: the program that each runs, its parent, and whether a tracer started
 * it. */
#include "model/fp-roles.h"
#include "scheduler/fp-scheduler-private.h"

void
fp_scheduler_exec (FpScheduler *self, FpTrack *track, const char *filename, FpTime time)
{
  const char *slash = strrchr (filename, '/');
  const FpLaunch launch = { fp_name_is_tracer (filename) ? NULL : track, time };
  FpTask task = { track->tid, -1 };

  if (self->launch.track == NULL && track->was_launcher)
    self->launch = launch;
  if (self->first_exec.track == NULL
      && self->capture->threads.data[track->thread].creator == FP_NONE)
    self->first_exec = launch;

  track->executable = fp_builder_intern (self->builder, filename, -1);
  track->exec_time = time;
  g_strlcpy (task.comm, slash != NULL ? slash + 1 : filename, sizeof task.comm);
  fp_scheduler_get_track (self, &task, time);
  fp_builder_exec (self->builder, track->thread, time);
}

/* For a main thread. Its creator's process may not have been known at the fork. */
static void
describe_process (FpCapture *capture, const FpTrack *track, FpProcess *process)
{
  const guint32 creator = capture->threads.data[track->thread].creator;

  if (creator != FP_NONE)
    {
      const guint32 origin = capture->threads.data[creator].process;

      /* After an exec in another thread, it is the same process. */
      process->parent = capture->processes.data[origin].pid == process->pid
                            ? capture->processes.data[origin].parent
                            : origin;
    }
  if (track->executable != FP_NO_NAME)
    process->executable = track->executable;
  process->exec_time = track->exec_time;
}

/* A process that was forked in the trace, and ran no other program, runs its parent's. */
static void
inherit_executables (FpCapture *capture)
{
  for (gsize i = 0; i < capture->threads.len; i++)
    {
      const FpThread *thread = &capture->threads.data[i];
      FpProcess *process = &capture->processes.data[thread->process];

      if (thread->creator == FP_NONE || thread->tid != process->pid || process->parent == FP_NONE
          || process->executable != FP_NO_NAME || process->exec_time != FP_TIME_MIN)
        continue;

      const FpProcess *parent = &capture->processes.data[process->parent];
      if (parent->exec_time <= thread->life.from)
        process->executable = parent->executable;
    }
}

void
fp_scheduler_describe_processes (FpScheduler *self)
{
  FpCapture *capture = self->capture;

  for (gsize i = 0; i < self->tracks.len; i++)
    {
      const FpTrack *track = self->tracks.data[i];
      const FpThread *thread = &capture->threads.data[i];
      FpProcess *process = &capture->processes.data[thread->process];

      if (track == NULL)
        continue;
      if (thread->tid == process->pid)
        describe_process (capture, track, process);
      /* trace-cmd's child starts the trace just before its exec, and may never show that name. */
      if (self->launch.track == NULL
          && g_str_equal (fp_capture_get_name (capture, thread->name), "trace-cmd"))
        self->launch = self->first_exec;
    }
  if (self->launch.track != NULL)
    {
      capture->program = capture->threads.data[self->launch.track->thread].process;
      capture->program_start = self->launch.time;
    }
  fp_process_notes_apply (self->notes, &self->pid_namespace.kernel_ids);
  inherit_executables (capture);
}
