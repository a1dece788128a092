/* The builder's life, and its threads, processes and event types. */
#include "base/fp-text.h"
#include "model/builder/fp-builder-private.h"
#include "model/fp-roles.h"

#include <glib/gi18n.h>

#define MAX_THREADS 1000000
#define MAX_TYPES 1000

FpBuilder *
fp_builder_new (const char *host, const char *boot_id)
{
  FpBuilder *builder = g_new0 (FpBuilder, 1);

  builder->capture = fp_capture_new (host, boot_id);
  builder->profile_type = FP_NO_TYPE;
  builder->call_loss_end = FP_TIME_MIN;
  builder->kept = FP_RANGE_ALL;
  builder->calls_complete_from = FP_TIME_MIN;
  return builder;
}

void
fp_builder_free (FpBuilder *builder)
{
  for (gsize i = 0; i < builder->processes.len; i++)
    fp_process_draft_clear (&builder->processes.data[i]);
  for (gsize i = 0; i < builder->threads.len; i++)
    g_clear_pointer (&builder->threads.data[i].calls, fp_call_tracker_free);
  FP_COLUMN_CLEAR (builder->processes);
  FP_COLUMN_CLEAR (builder->threads);
  FP_COLUMN_CLEAR (builder->frames);
  g_free (builder->syscall_stacks);

  fp_index_clear (&builder->process_by_name);
  fp_index_clear (&builder->process_by_pid);
  fp_index_clear (&builder->thread_by_tid);
  fp_index_clear (&builder->thread_by_pid_and_tid);
  fp_index_clear (&builder->binary_by_path_and_build);
  fp_index_clear (&builder->frame_by_name);
  fp_index_clear (&builder->frame_by_address);
  fp_index_clear (&builder->stack_by_frame);
  fp_index_clear (&builder->stack_by_call);
  FP_COLUMN_CLEAR (builder->latest_calls);
  g_clear_pointer (&builder->queue, fp_call_queue_free);
  fp_index_clear (&builder->first_stack_by_call);
  fp_index_clear (&builder->misleading_sites);
  FP_COLUMN_CLEAR (builder->call_sites);
  FP_COLUMN_CLEAR (builder->first_entries);
  g_clear_pointer (&builder->first_entry_by_address, g_tree_unref);
  g_clear_error (&builder->error);
  g_clear_pointer (&builder->capture, fp_capture_unref);
  g_free (builder);
}

FpCapture *
fp_builder_get_capture (FpBuilder *builder)
{
  return builder->capture;
}

FpNameId
fp_builder_intern (FpBuilder *builder, const char *text, gssize length)
{
  return fp_names_intern (builder->capture->names, text, length);
}

void
fp_builder_warn (FpBuilder *builder, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  fp_warnings_add_valist (builder->capture->warnings, format, args);
  va_end (args);
}

void
fp_builder_fail (FpBuilder *builder, const char *format, ...)
{
  va_list args;

  if (builder->error != NULL)
    return;
  va_start (args, format);
  builder->error = g_error_new_valist (FP_ERROR, FP_ERROR_LIMIT, format, args);
  va_end (args);
}

gboolean
fp_builder_has_failed (const FpBuilder *builder)
{
  return builder->error != NULL;
}

void
fp_builder_add_origin (FpBuilder *builder, const char *const *paths)
{
  g_autoptr (GStrvBuilder) absolute = g_strv_builder_new ();

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *directory
          = g_path_is_absolute (paths[i]) ? g_strdup ("") : g_get_current_dir ();
      g_autofree char *path = g_build_filename (directory, paths[i], NULL);

      g_strv_builder_add (absolute, path);
    }
  FP_COLUMN_APPEND (builder->capture->origins, (FpOrigin){ g_strv_builder_end (absolute) });
}

void
fp_builder_count_events (FpBuilder *builder, guint64 n_events, FpTime first, FpTime last)
{
  FpCapture *capture = builder->capture;

  capture->n_events += n_events;
  capture->range.from = MIN (capture->range.from, first);
  capture->range.to = MAX (capture->range.to, last);
}

void
fp_builder_add_loss (FpBuilder *builder, const FpLoss *loss)
{
  FP_COLUMN_APPEND (builder->capture->losses, *loss);
  builder->capture->n_lost_events += loss->n_events;
  if (!loss->in_kernel)
    {
      fp_builder_flush_calls (builder);
      builder->n_call_losses++;
      builder->call_loss_end = MAX (builder->call_loss_end, loss->range.to);
    }
}

guint16
fp_builder_add_type (FpBuilder *builder, const char *name, const char *long_name, FpUnit unit)
{
  FpCapture *capture = builder->capture;

  for (gsize i = 0; i < capture->types.len; i++)
    if (g_str_equal (capture->types.data[i].name, name))
      return i;
  if (capture->types.len >= MAX_TYPES)
    {
      fp_builder_fail (builder, _ ("The input has more than %d event types"), MAX_TYPES);
      return FP_NO_TYPE;
    }
  FP_COLUMN_APPEND (capture->types,
                    (FpRealType){ fp_text_sanitize (name, -1),
                                  fp_text_sanitize (long_name != NULL ? long_name : name, -1),
                                  unit });
  return capture->types.len - 1;
}

void
fp_builder_set_profile_type (FpBuilder *builder, guint16 type)
{
  builder->profile_type = type;
}

static guint16
swap_with_first (guint16 type, guint16 other)
{
  return type == other ? 0 : type == 0 ? other : type;
}

static void
make_type_default (FpCapture *capture, guint16 type)
{
  const FpRealType first = capture->types.data[0];

  capture->types.data[0] = capture->types.data[type];
  capture->types.data[type] = first;
  for (gsize i = 0; i < capture->counter_types.len; i++)
    capture->counter_types.data[i] = swap_with_first (capture->counter_types.data[i], type);
  for (gsize i = 0; i < capture->threads.len; i++)
    for (gsize j = 0; j < capture->threads.data[i].samples.rows.len; j++)
      {
        FpSample *sample = &capture->threads.data[i].samples.rows.data[j];

        sample->type = swap_with_first (sample->type, type);
        sample->count_type = swap_with_first (sample->count_type, type);
      }
}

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

/* After the main thread, or failing that after the first. */
static void
name_processes (FpCapture *capture)
{
  for (int only_main = TRUE; only_main >= FALSE; only_main--)
    for (gsize i = 0; i < capture->threads.len; i++)
      {
        const FpThread *thread = &capture->threads.data[i];
        FpProcess *process = &capture->processes.data[thread->process];

        if (process->name == FP_NO_NAME && process->pid >= 0
            && (thread->tid == process->pid || (!only_main && thread->tid >= 0)))
          process->name = thread->name;
      }
}

static void
warn_of_losses (FpBuilder *builder)
{
  const FpCapture *capture = builder->capture;
  gulong n_uncounted = 0;

  for (gsize i = 0; i < capture->losses.len; i++)
    n_uncounted += capture->losses.data[i].n_events == 0;

  if (capture->n_lost_events > 0)
    fp_builder_warn (
        builder,
        ngettext ("The tracer discarded %'lu event. Record with larger buffers to keep it.",
                  "The tracer discarded %'lu events. Record with larger buffers to keep them.",
                  capture->n_lost_events),
        (gulong)capture->n_lost_events);
  if (n_uncounted > 0)
    fp_builder_warn (builder,
                     ngettext ("An unknown number of events is missing in %'lu place.",
                               "An unknown number of events is missing in %'lu places.",
                               n_uncounted),
                     n_uncounted);
}

static void
finish_thread (FpBuilder *builder, guint32 index)
{
  const FpRange range = builder->capture->range;
  FpRange *life = &builder->capture->threads.data[index].life;

  life->from = CLAMP (life->from, range.from, range.to);
  life->to = CLAMP (life->to, life->from, range.to);
  fp_builder_finish_calls (builder, index);
  fp_builder_finish_stacks (builder, index);
}

FpCapture *
fp_builder_finish (FpBuilder *builder, GError **error)
{
  g_autoptr (FpBuilder) owned = builder;
  FpCapture *capture = owned->capture;

  fp_builder_flush_calls (builder);
  if (capture->range.from > capture->range.to)
    capture->range = (FpRange){ 0, 0 };
  for (gsize i = 0; i < capture->threads.len && builder->error == NULL; i++)
    finish_thread (builder, i);
  if (builder->error == NULL)
    fp_builder_infer_stacks (builder);
  if (builder->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&builder->error));
      return NULL;
    }

  if (builder->profile_type != FP_NO_TYPE && builder->profile_type != 0)
    make_type_default (capture, builder->profile_type);
  name_processes (capture);
  fp_capture_assign_roles (capture);
  fp_builder_bind_addresses (builder);
  capture->whole_range = capture->range;
  if (builder->kept.from != FP_TIME_MIN || builder->kept.to != FP_TIME_MAX)
    fp_capture_cut (capture, builder->kept);
  warn_of_losses (builder);
  fp_builder_warn_of_repairs (builder);
  return g_steal_pointer (&builder->capture);
}
