/* Threads and processes: their ids, lives and names. */
#include "model/builder/fp-builder-private.h"

#include <glib/gi18n.h>

#define MAX_THREADS 1000000

static guint32
add_process (FpBuilder *builder, gint64 pid, guint32 parent, FpTime time)
{
  const guint32 process = builder->processes.len;

  FP_COLUMN_APPEND (builder->capture->processes,
                    (FpProcess){ .pid = pid, .parent = parent, .exec_time = FP_TIME_MIN });
  FP_COLUMN_APPEND (builder->processes,
                    (FpProcessDraft){ .space = builder->n_spaces++, .first_seen = time });
  fp_index_insert (&builder->process_by_pid, pid, 0, process);
  return process;
}

guint32
fp_builder_get_process (FpBuilder *builder, gint64 pid, FpTime time)
{
  const guint32 process = fp_index_lookup (&builder->process_by_pid, pid, 0);

  return process != FP_NONE ? process : add_process (builder, pid, FP_NONE, time);
}

static guint32
add_thread (FpBuilder *builder, guint32 process, gint64 tid, guint32 creator, FpTime birth)
{
  FpCapture *capture = builder->capture;
  const guint32 thread = capture->threads.len;

  if (thread >= MAX_THREADS)
    {
      fp_builder_fail (builder, _ ("The input has more than %'d threads"), MAX_THREADS);
      return thread - 1;
    }
  FP_COLUMN_APPEND (capture->threads, (FpThread){ .tid = tid,
                                                  .process = process,
                                                  .creator = creator,
                                                  .life = { birth, FP_TIME_MAX } });
  FP_COLUMN_APPEND (builder->threads, (FpThreadDraft){ 0 });
  fp_index_insert (&builder->thread_by_tid, tid, 0, thread);
  fp_index_insert (&builder->thread_by_pid_and_tid, capture->processes.data[process].pid, tid,
                   thread);
  return thread;
}

guint32
fp_builder_get_thread (FpBuilder *builder, gint64 pid, gint64 tid, FpTime time)
{
  FpCapture *capture = builder->capture;
  const guint32 known = pid < 0 ? fp_index_lookup (&builder->thread_by_tid, tid, 0)
                                : fp_index_lookup (&builder->thread_by_pid_and_tid, pid, tid);

  if (G_LIKELY (known != FP_NONE))
    return known;

  const guint32 process = fp_builder_get_process (builder, pid, time);
  const guint32 namesake = fp_index_lookup (&builder->thread_by_tid, tid, 0);

  if (namesake == FP_NONE
      || capture->processes.data[capture->threads.data[namesake].process].pid >= 0)
    return add_thread (builder, process, tid, FP_NONE, FP_TIME_MIN);

  /* Only its process was unknown until now. */
  fp_builder_flush_calls (builder);
  capture->threads.data[namesake].process = process;
  fp_index_insert (&builder->thread_by_pid_and_tid, pid, tid, namesake);
  return namesake;
}

static guint32
get_process_by_name (FpBuilder *builder, FpNameId name, FpTime time)
{
  guint32 process = fp_index_lookup (&builder->process_by_name, name, 0);

  if (process == FP_NONE)
    {
      process = add_process (builder, -1, FP_NONE, time);
      fp_builder_name_process (builder, process, name);
      fp_index_insert (&builder->process_by_name, name, 0, process);
    }
  return process;
}

void
fp_builder_place_thread (FpBuilder *builder, guint32 thread, gint64 pid, FpTime time)
{
  const FpCapture *capture = builder->capture;
  FpThread *data = &capture->threads.data[thread];

  if (capture->processes.data[data->process].pid >= 0)
    return;
  fp_builder_flush_calls (builder);
  if (pid < 0)
    data->process = get_process_by_name (builder, data->name, time);
  else if (pid == data->tid && data->creator != FP_NONE)
    data->process = add_process (builder, pid, capture->threads.data[data->creator].process, time);
  else
    data->process = fp_builder_get_process (builder, pid, time);
  fp_index_insert (&builder->thread_by_pid_and_tid, pid, data->tid, thread);
}

guint32
fp_builder_start_thread (FpBuilder *builder, gint64 pid, gint64 tid, guint32 parent, FpTime time)
{
  const guint32 previous = fp_index_lookup (&builder->thread_by_tid, tid, 0);
  const guint32 parent_process
      = parent != FP_NONE ? builder->capture->threads.data[parent].process : FP_NONE;
  const guint32 process = pid == tid ? add_process (builder, pid, parent_process, time)
                                     : fp_builder_get_process (builder, pid, time);

  if (previous != FP_NONE)
    fp_builder_end_thread (builder, previous, time);

  const guint32 thread = add_thread (builder, process, tid, parent, time);
  if (parent != FP_NONE)
    builder->threads.data[thread].stack_at_birth = fp_builder_get_open_stack (builder, parent);
  return thread;
}

void
fp_builder_end_thread (FpBuilder *builder, guint32 thread, FpTime time)
{
  FpRange *life = &builder->capture->threads.data[thread].life;

  life->to = MIN (life->to, time);
  fp_builder_close_calls (builder, thread, time);
}

void
fp_builder_renumber (FpBuilder *builder, gint64 id, gint64 new_id)
{
  FpCapture *capture = builder->capture;
  const guint32 thread = fp_index_lookup (&builder->thread_by_tid, id, 0);
  const guint32 process = fp_index_lookup (&builder->process_by_pid, id, 0);

  if (thread != FP_NONE)
    {
      capture->threads.data[thread].tid = new_id;
      fp_index_remove (&builder->thread_by_pid_and_tid,
                       capture->processes.data[capture->threads.data[thread].process].pid, id);
      fp_index_remove (&builder->thread_by_tid, id, 0);
      if (fp_index_lookup (&builder->thread_by_tid, new_id, 0) == FP_NONE)
        fp_index_insert (&builder->thread_by_tid, new_id, 0, thread);
    }
  if (process != FP_NONE)
    {
      capture->processes.data[process].pid = new_id;
      fp_index_remove (&builder->process_by_pid, id, 0);
      fp_index_insert (&builder->process_by_pid, new_id, 0, process);
    }
}

void
fp_builder_name_thread (FpBuilder *builder, guint32 thread, FpNameId name)
{
  builder->capture->threads.data[thread].name = name;
}

void
fp_builder_name_process (FpBuilder *builder, guint32 process, FpNameId name)
{
  builder->capture->processes.data[process].name = name;
}

void
fp_builder_set_executable (FpBuilder *builder, guint32 process, const char *path)
{
  builder->capture->processes.data[process].executable = fp_builder_intern (builder, path, -1);
}
