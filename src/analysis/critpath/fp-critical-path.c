#include "critpath/fp-critical-path.h"

#include "critpath/fp-path-walk.h"

#include <glib/gi18n.h>

static void
reverse (FpCriticalPath *path)
{
  for (gsize i = 0; i < path->spans.len / 2; i++)
    {
      const gsize j = path->spans.len - 1 - i;
      const FpSpan span = path->spans.data[i];
      const FpSpanCause cause = path->causes.data[i];

      path->spans.data[i] = path->spans.data[j];
      path->causes.data[i] = path->causes.data[j];
      path->spans.data[j] = span;
      path->causes.data[j] = cause;
    }
}

/* Where the kernel's tracer lost events, recording more kinds of them would not have helped. */
static void
blame_losses (FpCriticalPath *path, const FpHost *host)
{
  const FpRecording *recording = path->recording;

  for (gsize i = 0; i < host->capture->losses.len; i++)
    {
      const FpLoss *loss = &host->capture->losses.data[i];
      const FpTime from = fp_clock_to_reference (&host->clock, loss->range.from);
      const FpTime to = fp_clock_to_reference (&host->clock, loss->range.to);
      gsize first = 0;

      for (gsize end = path->spans.len; first < end;)
        {
          const gsize middle = first + (end - first) / 2;

          if (path->spans.data[middle].range.to <= from)
            first = middle + 1;
          else
            end = middle;
        }
      for (gsize j = first;
           loss->in_kernel && j < path->spans.len && path->spans.data[j].range.from <= to; j++)
        if (path->causes.data[j].gap >= FP_GAP_NO_STATE
            && &recording->hosts.data[recording->threads.data[path->spans.data[j].thread].host]
                   == host)
          path->causes.data[j].gap = FP_GAP_LOST_EVENTS;
    }
}

static gboolean
fit_range (const FpRecording *recording, FpThreadId thread, FpRange *range, GError **error)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpRange whole = fp_critical_path_get_default_range (recording, thread);

  if (range->to == FP_TIME_MAX)
    range->to = whole.to;
  if (range->from == FP_TIME_MIN)
    range->from = whole.from < range->to ? whole.from : info->life.from;
  if (range->from >= range->to)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("The trace has no time of %s in this range"),
                 info->label);
  else if ((__int128)range->to - range->from > FP_TIME_MAX)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("The range is too long"));
  else
    return TRUE;
  return FALSE;
}

FpCriticalPath *
fp_critical_path_new (FpRecording *recording,
                      FpThreadId thread,
                      FpRange range,
                      GCancellable *cancellable,
                      GError **error)
{
  g_return_val_if_fail (thread < recording->threads.len, NULL);

  if (!recording->has_states)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                   _ ("A critical path needs the kernel's sched_switch and sched_waking events, "
                      "and the recording has none"));
      return NULL;
    }
  if (!fit_range (recording, thread, &range, error))
    return NULL;

  g_autoptr (FpCriticalPath) path = g_atomic_rc_box_new0 (FpCriticalPath);

  *path = (FpCriticalPath){ fp_recording_ref (recording), thread, range };
  fp_path_walk (path, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  reverse (path);
  for (gsize i = 0; i < recording->hosts.len; i++)
    blame_losses (path, &recording->hosts.data[i]);
  return g_steal_pointer (&path);
}

FpCriticalPath *
fp_critical_path_ref (FpCriticalPath *path)
{
  return g_atomic_rc_box_acquire (path);
}

static void
clear_path (gpointer data)
{
  FpCriticalPath *path = data;

  fp_recording_unref (path->recording);
  FP_COLUMN_CLEAR (path->spans);
  FP_COLUMN_CLEAR (path->causes);
}

void
fp_critical_path_unref (FpCriticalPath *path)
{
  g_atomic_rc_box_release_full (path, clear_path);
}

FpTreeQuery
fp_critical_path_get_query (const FpCriticalPath *path, FpGrouping grouping)
{
  return (FpTreeQuery){ path->range, grouping, .spans = path->spans.data,
                        .n_spans = path->spans.len };
}
