/* The end of a builder: what can be worked out only once all is read. */
#include "model/builder/fp-builder-private.h"
#include "model/fp-roles.h"

#include <glib/gi18n.h>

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
