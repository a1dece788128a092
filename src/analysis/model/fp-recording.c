#include "model/fp-recording.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpSummaryKind *kind;
  GMutex lock; /* held while it is made */
  gboolean is_made;
  gpointer data;
} Summary;

struct FpSummaries
{
  GMutex lock;  /* for the list only, so that one kind never waits for another */
  GSList *list; /* of Summary */
};

guint32
fp_recording_find_type (const FpRecording *recording, const char *name)
{
  for (gsize i = 0; i < recording->types.len; i++)
    if (g_str_equal (recording->types.data[i].name, name))
      return i;
  return FP_NONE;
}

static guint32
add_type (FpRecording *recording, const char *name, const char *long_name, FpUnit unit, guint scale)
{
  const guint32 known = fp_recording_find_type (recording, name);

  if (known != FP_NONE)
    {
      recording->types.data[known].scale = MAX (recording->types.data[known].scale, scale);
      return known;
    }
  FP_COLUMN_APPEND (recording->types,
                    (FpRealType){ g_strdup (name), g_strdup (long_name), unit, scale });
  return recording->types.len - 1;
}

static void
add_time_types (FpRecording *recording)
{
  add_type (recording, FP_TYPE_TIME, N_ ("Time"), FP_UNIT_NANOSECONDS, 0);
  if (recording->has_states)
    {
      add_type (recording, FP_TYPE_CPU, N_ ("CPU Time"), FP_UNIT_NANOSECONDS, 0);
      add_type (recording, FP_TYPE_OFF_CPU, N_ ("Off-CPU Time"), FP_UNIT_NANOSECONDS, 0);
    }
}

/* The order decides the default: time for recorded calls, and otherwise the input's own first. */
static void
add_types (FpRecording *recording)
{
  if (recording->has_calls)
    {
      add_time_types (recording);
      add_type (recording, FP_TYPE_CALLS, N_ ("Calls"), FP_UNIT_COUNT, 0);
    }
  for (gsize i = 0; i < recording->hosts.len; i++)
    {
      FpHost *host = &recording->hosts.data[i];

      host->type_map = g_new (guint32, host->capture->types.len);
      for (gsize j = 0; j < host->capture->types.len; j++)
        {
          const FpRealType *type = &host->capture->types.data[j];
          host->type_map[j]
              = add_type (recording, type->name, type->long_name, type->unit, type->scale);
        }
    }
  if (recording->has_states || recording->types.len == 0)
    add_time_types (recording);
}

static char *
format_label (const char *host, const char *name, const char *unnamed, gint64 id)
{
  GString *label = g_string_new (host);

  if (label->len > 0)
    g_string_append_c (label, ':');
  g_string_append (label, *name != '\0' ? name : unnamed);
  if (id >= 0)
    g_string_append_printf (label, " (%" G_GINT64_FORMAT ")", id);
  return g_string_free (label, FALSE);
}

static FpRange
to_reference (const FpHost *host, FpRange range)
{
  return (FpRange){ fp_clock_to_reference (&host->clock, range.from),
                    fp_clock_to_reference (&host->clock, range.to) };
}

static void
add_threads (FpRecording *recording, guint32 index)
{
  FpHost *host = &recording->hosts.data[index];
  const FpCapture *capture = host->capture;
  const char *prefix = recording->hosts.len > 1 ? host->name : NULL;

  host->first_process = recording->processes.len;
  for (gsize i = 0; i < capture->processes.len; i++)
    {
      const FpProcess *process = &capture->processes.data[i];
      const char *name = fp_capture_get_name (capture, process->name);

      FP_COLUMN_APPEND (recording->processes,
                        (FpProcessInfo){ process->pid, index, name,
                                         format_label (prefix, name, _ ("unnamed"), process->pid),
                                         format_label (prefix, name, "unnamed", process->pid) });
    }

  host->first_thread = recording->threads.len;
  for (gsize i = 0; i < capture->threads.len; i++)
    {
      const FpThread *thread = &capture->threads.data[i];
      const char *name = fp_capture_get_name (capture, thread->name);

      FP_COLUMN_APPEND (recording->threads,
                        (FpThreadInfo){ thread, index, host->first_process + thread->process, name,
                                        format_label (prefix, name, _ ("unnamed"), thread->tid),
                                        format_label (prefix, name, "unnamed", thread->tid),
                                        to_reference (host, thread->life) });
      recording->has_calls |= thread->lanes.len > 0 && thread->lanes.data[0].steps.len > 0;
      recording->has_samples |= thread->samples.times.len > 0;
      recording->has_graphs |= thread->graphs.len > 0;
      recording->has_states |= thread->states.times.len > 0;
    }
}

static FpRange
join_ranges (FpRange a, FpRange b)
{
  return (FpRange){ MIN (a.from, b.from), MAX (a.to, b.to) };
}

static void
add_totals (FpRecording *recording, const FpHost *host)
{
  const FpCapture *capture = host->capture;
  const FpRange range = to_reference (host, capture->range);
  const FpRange whole = to_reference (host, capture->whole_range);

  recording->n_events += capture->n_events;
  recording->n_lost_events += capture->n_lost_events;
  if (!capture->timed)
    return;
  recording->range = recording->timed ? join_ranges (recording->range, range) : range;
  recording->whole_range = recording->timed ? join_ranges (recording->whole_range, whole) : whole;
  recording->timed = TRUE;
}

static void
copy_warnings (GPtrArray *target, const GPtrArray *warnings, const char *host)
{
  for (guint i = 0; warnings != NULL && i < warnings->len; i++)
    {
      const char *text = warnings->pdata[i];
      g_ptr_array_add (target, host != NULL && *host != '\0'
                                   ? g_strdup_printf (C_ ("host: warning", "%s: %s"), host, text)
                                   : g_strdup (text));
    }
}

FpRecording *
fp_recording_new (const FpRecordingParts *parts)
{
  FpRecording *recording = g_atomic_rc_box_new0 (FpRecording);
  g_auto (GStrv) names = fp_captures_name_hosts (parts->captures, parts->n_captures);

  recording->summaries = g_new0 (FpSummaries, 1);
  g_mutex_init (&recording->summaries->lock);
  recording->functions = fp_functions_ref (parts->functions);
  recording->warnings = g_ptr_array_new_with_free_func (g_free);
  recording->load_warnings = g_ptr_array_new_with_free_func (g_free);
  copy_warnings (recording->load_warnings, parts->load_warnings, NULL);
  copy_warnings (recording->warnings, parts->load_warnings, NULL);

  for (guint i = 0; i < parts->n_captures; i++)
    FP_COLUMN_APPEND (recording->hosts,
                      (FpHost){ fp_capture_ref (parts->captures[i]), g_strdup (names[i]),
                                parts->sync != NULL     ? parts->sync->hosts.data[i].clock
                                : parts->clocks != NULL ? parts->clocks[i]
                                                        : (FpClock){ 0 } });
  for (guint i = 0; i < parts->n_captures; i++)
    {
      const FpCapture *capture = parts->captures[i];

      add_threads (recording, i);
      add_totals (recording, &recording->hosts.data[i]);
      copy_warnings (recording->warnings, capture->warnings,
                     parts->n_captures > 1 ? recording->hosts.data[i].name : NULL);
    }
  add_types (recording);
  copy_warnings (recording->warnings, fp_functions_get_warnings (parts->functions), NULL);
  if (parts->sync != NULL)
    {
      recording->sync = fp_sync_ref (parts->sync);
      copy_warnings (recording->warnings, parts->sync->warnings, NULL);
    }
  return recording;
}

static Summary *
find_or_add_summary (FpSummaries *summaries, const FpSummaryKind *kind)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&summaries->lock);

  for (const GSList *link = summaries->list; link != NULL; link = link->next)
    if (((const Summary *)link->data)->kind == kind)
      return link->data;

  Summary *summary = g_new0 (Summary, 1);
  summary->kind = kind;
  g_mutex_init (&summary->lock);
  summaries->list = g_slist_prepend (summaries->list, summary);
  return summary;
}

gpointer
fp_recording_get_summary (const FpRecording *recording, const FpSummaryKind *kind)
{
  Summary *summary = find_or_add_summary (recording->summaries, kind);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&summary->lock);

  if (!summary->is_made)
    summary->data = kind->make (recording);
  summary->is_made = TRUE;
  return summary->data;
}

static void
free_summary (gpointer data)
{
  Summary *summary = data;

  summary->kind->free (summary->data);
  g_mutex_clear (&summary->lock);
  g_free (summary);
}

static void
free_summaries (FpSummaries *summaries)
{
  g_slist_free_full (summaries->list, free_summary);
  g_mutex_clear (&summaries->lock);
  g_free (summaries);
}

static void
clear_recording (gpointer data)
{
  FpRecording *recording = data;

  free_summaries (recording->summaries);
  for (gsize i = 0; i < recording->hosts.len; i++)
    {
      fp_capture_unref (recording->hosts.data[i].capture);
      g_free (recording->hosts.data[i].name);
      g_free (recording->hosts.data[i].type_map);
    }
  for (gsize i = 0; i < recording->threads.len; i++)
    {
      g_free (recording->threads.data[i].label);
      g_free (recording->threads.data[i].key);
    }
  for (gsize i = 0; i < recording->processes.len; i++)
    {
      g_free (recording->processes.data[i].label);
      g_free (recording->processes.data[i].key);
    }
  for (gsize i = 0; i < recording->types.len; i++)
    fp_real_type_clear (&recording->types.data[i]);

  FP_COLUMN_CLEAR (recording->hosts);
  FP_COLUMN_CLEAR (recording->threads);
  FP_COLUMN_CLEAR (recording->processes);
  FP_COLUMN_CLEAR (recording->types);
  fp_functions_unref (recording->functions);
  g_clear_pointer (&recording->sync, fp_sync_unref);
  g_ptr_array_unref (recording->warnings);
  g_ptr_array_unref (recording->load_warnings);
}

FpRecording *
fp_recording_ref (FpRecording *recording)
{
  return g_atomic_rc_box_acquire (recording);
}

void
fp_recording_unref (FpRecording *recording)
{
  g_atomic_rc_box_release_full (recording, clear_recording);
}

gboolean
fp_recording_thread_has_stacks (const FpRecording *recording, FpThreadId thread)
{
  const FpThread *data = recording->threads.data[thread].data;

  return data->lanes.len > 0 || data->samples.times.len > 0
         || (!recording->has_calls && data->inferred.max_depth > 0);
}

static gboolean
is_called (const FpThreadInfo *thread, const char *name_or_tid)
{
  gint64 tid;

  return g_str_equal (thread->name, name_or_tid)
         || (g_ascii_string_to_signed (name_or_tid, 10, 0, G_MAXINT64, &tid, NULL)
             && tid == thread->data->tid);
}

GArray *
fp_recording_find_threads (const FpRecording *recording, const char *pattern)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (FpThreadId));

  for (FpThreadId id = 0; id < recording->threads.len; id++)
    {
      const FpThreadInfo *thread = &recording->threads.data[id];
      const char *host = recording->hosts.data[thread->host].name;
      const gsize length = strlen (host);

      /* A thread's own name can hold a colon too. */
      if (is_called (thread, pattern) || g_str_equal (thread->label, pattern)
          || g_str_equal (thread->key, pattern)
          || (g_str_has_prefix (pattern, host) && pattern[length] == ':'
              && is_called (thread, pattern + length + 1)))
        g_array_append_val (found, id);
    }
  return found;
}

gboolean
fp_recording_has_same_captures (const FpRecording *a, const FpRecording *b)
{
  if (a == NULL || b == NULL || a->hosts.len != b->hosts.len)
    return FALSE;
  for (gsize i = 0; i < a->hosts.len; i++)
    if (a->hosts.data[i].capture != b->hosts.data[i].capture)
      return FALSE;
  return TRUE;
}

FpRange
fp_recording_carry_range (const FpRecording *from,
                          const FpRecording *to,
                          guint32 host,
                          FpRange range)
{
  const FpClock *clock = &from->hosts.data[host].clock;

  if (from->sync == to->sync)
    return range;
  if (range.from <= from->range.from && range.to >= from->range.to)
    return to->range;
  return to_reference (&to->hosts.data[host],
                       (FpRange){ fp_clock_from_reference (clock, range.from),
                                  fp_clock_from_reference (clock, range.to) });
}
