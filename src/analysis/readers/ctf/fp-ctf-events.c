#include "config.h"

#include "readers/ctf/fp-ctf-events.h"

#include "base/fp-text.h"
#include "readers/ctf/fp-ctf-decoder.h"
#include "readers/ctf/fp-ctf-fields.h"
#include "readers/ctf/fp-ctf-merge.h"
#include "readers/fp-tid-index.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct
{
  FpEventSource source;
  const FpEventScope *scope;
  FpTidIndex by_tid;
  FpTidIndex by_vtid;

  FpReadContext context;
  FpCtfDecoder *decoder;
  FpCtfMerge *merge;

  const FpCtfEvent *event; /* the one being judged */
  FpRawEvent *found;
  gboolean is_past_range;
} Source;

/* The one that was born last by then, and if several were, one in process `pid`. */
static guint32
find_namesake (const Source *self, const FpTidIndex *namesakes, gint64 id, gint64 pid)
{
  const FpCapture *capture = self->scope->capture;
  guint32 found = FP_NONE;

  for (guint32 i = fp_index_lookup (&namesakes->latest, id, 0); i != FP_NONE;
       i = namesakes->earlier[i])
    {
      const FpThread *thread = &capture->threads.data[i];

      if (thread->life.from > self->event->time)
        continue;
      if (pid < 0 || capture->processes.data[thread->process].pid == pid)
        return i;
      if (found == FP_NONE)
        found = i;
    }
  return found;
}

static guint32
get_cpu (const FpCtfEvent *event)
{
  return fp_ctf_event_get_integer (event, FP_CTF_SLOT_CPU, event->cpu);
}

static guint32
find_current (const Source *self)
{
  const FpCapture *capture = self->scope->capture;

  if (get_cpu (self->event) >= capture->cpus.len)
    return FP_NONE;

  const FpCpu *cpu = &capture->cpus.data[get_cpu (self->event)];
  const gsize next = fp_times_find_after (cpu->times.data, cpu->times.len, self->event->time);
  return next > 0 ? cpu->threads.data[next - 1] : FP_NONE;
}

static guint32
find_owner (const Source *self)
{
  const FpCtfEvent *event = self->event;

  if (event->stream->is_kernel)
    {
      const gint64 tid = fp_ctf_event_get_integer (event,
                                                   event->event_class->kind == FP_CTF_SWITCH
                                                       ? FP_CTF_SLOT_SUBJECT_TID
                                                       : FP_CTF_SLOT_HOST_TID,
                                                   -1);
      return tid >= 0 ? find_namesake (self, &self->by_tid, tid, -1) : find_current (self);
    }

  const gint64 vtid = fp_ctf_event_get_integer (event, FP_CTF_SLOT_TID, -1);
  const guint32 current = find_current (self);
  if (vtid < 0 || (current != FP_NONE && self->scope->capture->threads.data[current].vtid == vtid))
    return current;
  return find_namesake (self, &self->by_vtid, vtid,
                        fp_ctf_event_get_integer (event, FP_CTF_SLOT_PID, event->stream->pid));
}

static gboolean
is_chosen (const Source *self, guint32 thread)
{
  return thread != FP_NONE && self->scope->is_chosen[thread];
}

/* The kernel's own tracepoints, which perf names "system:event", call a tid a pid. */
static gboolean
names_chosen_thread (const char *field, gint64 value, gpointer user_data)
{
  const Source *self = user_data;
  const char *event = self->event->event_class->name;
  const char *underscore = strrchr (field, '_');
  const gboolean says_pid = strchr (event, ':') != NULL || g_str_equal (event, "signal_generate");

  return g_str_equal (underscore != NULL ? underscore + 1 : field, says_pid ? "pid" : "tid")
         && !g_str_has_prefix (field, "perf_")
         && is_chosen (self, find_namesake (self, &self->by_tid, value, -1));
}

static void
judge_event (const FpCtfEvent *event, gpointer user_data)
{
  Source *self = user_data;

  self->is_past_range = event->time >= self->scope->range.to;
  if (self->is_past_range || event->time < self->scope->range.from)
    return;

  self->event = event;
  const guint32 owner = find_owner (self);
  if (self->scope->is_chosen != NULL && !is_chosen (self, owner)
      && !(event->stream->is_kernel && fp_ctf_event_has_integer (event, names_chosen_thread, self)))
    return;

  self->found = g_new (FpRawEvent, 1);
  *self->found = (FpRawEvent){ .time = event->time,
                               .thread = owner,
                               .cpu = get_cpu (event),
                               .name = fp_text_sanitize (event->event_class->name, -1),
                               .fields = fp_ctf_event_parse_fields (event) };
}

static void
check_streams (const Source *self, GError **error)
{
  const GPtrArray *streams = self->decoder->streams;

  for (guint i = 0; i < streams->len && !self->scope->had_problems; i++)
    {
      const FpCtfStream *stream = streams->pdata[i];

      if (stream->problem != NULL && !g_cancellable_is_cancelled (self->scope->cancellable))
        {
          g_autofree char *cause = fp_text_sanitize (stream->problem, -1);

          g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, cause);
          return;
        }
    }
}

static FpRawEvent *
source_next (FpEventSource *source, GError **error)
{
  Source *self = (Source *)source;

  while (self->found == NULL && !self->is_past_range)
    if (!fp_ctf_merge_step (self->merge, judge_event, self))
      break;
  if (self->found == NULL && !self->is_past_range)
    check_streams (self, error);
  return g_steal_pointer (&self->found);
}

static void
source_free (FpEventSource *source)
{
  Source *self = (Source *)source;

  g_clear_pointer (&self->merge, fp_ctf_merge_free);
  fp_ctf_decoder_free (self->decoder);
  g_ptr_array_unref (self->context.builders);
  g_ptr_array_unref (self->context.warnings);
  fp_tid_index_clear (&self->by_tid);
  fp_tid_index_clear (&self->by_vtid);
  g_free (self);
}

FpEventSource *
fp_ctf_events_open (const FpEventScope *scope, const char *const *paths, GError **error)
{
  Source *self = g_new0 (Source, 1);

  self->source = (FpEventSource){ source_next, source_free };
  self->scope = scope;
  self->context = (FpReadContext){ scope->cancellable, scope->progress,
                                   g_ptr_array_new_with_free_func ((GDestroyNotify)fp_builder_free),
                                   g_ptr_array_new_with_free_func (g_free) };
  self->context.format = scope->capture->format;
  if (scope->capture->decoders == FP_DECODER_BABELTRACE)
    self->context.options.decoder = FP_DECODER_BABELTRACE;
  self->decoder = fp_ctf_decoder_open (&self->context, paths, TRUE);

  GPtrArray *streams = self->decoder->streams;
  const GPtrArray *problems = self->decoder->problems;

  /* This builder only takes the merge's counts and warnings, which the load has given already. */
  FpBuilder *builder
      = fp_read_context_get_builder (&self->context, scope->capture->host, scope->capture->boot_id);
  for (guint i = streams->len; i-- > 0;)
    {
      const FpCtfStream *stream = streams->pdata[i];

      if (fp_read_context_get_builder (&self->context, stream->host, stream->boot_id) != builder)
        g_ptr_array_remove_index (streams, i);
    }
  if (streams->len == 0)
    {
      g_autofree char *cause = fp_text_sanitize (
          problems->len > 0 ? problems->pdata[0] : _ ("The trace has changed since it was opened."),
          -1);

      if (!g_cancellable_set_error_if_cancelled (scope->cancellable, error))
        g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, cause);
      source_free (&self->source);
      return NULL;
    }

  fp_tid_index_init (&self->by_tid, scope->capture, FALSE);
  fp_tid_index_init (&self->by_vtid, scope->capture, TRUE);

  /* The capture may be of a slice of the trace. */
  const FpRange loaded = scope->capture->range;
  const FpCtfMergeOptions options
      = { { MAX (scope->range.from, loaded.from),
            loaded.to < scope->range.to ? loaded.to + 1 : scope->range.to } };
  self->merge = fp_ctf_merge_new (streams, builder, &options);
  return &self->source;
}
