#include "config.h"

#include "readers/text/fp-text-events.h"

#include "base/fp-text.h"
#include "readers/fp-tid-index.h"
#include "readers/text/fp-payload.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

typedef struct
{
  FpEventSource source;
  const FpEventScope *scope;
  FpEventLines lines;
  FpTidIndex by_tid;
  FpTidIndex by_vtid;
  FpTime latest;
} Source;

void
fp_text_events_offer (FpBuilder *builder, const FpInput *input)
{
  const char *const paths[] = { fp_input_get_path (input), NULL };

  if (paths[0] != NULL && fp_builder_get_capture (builder)->timed)
    fp_builder_add_origin (builder, paths);
}

FpInput *
fp_text_events_open_file (const FpEventScope *scope, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  GStatBuf status;

  if (g_stat (path, &status) == 0)
    fp_progress_add_work (scope->progress, status.st_size);

  FpInput *input = fp_input_open (path, scope->progress, scope->cancellable, error);
  if (input == NULL)
    g_prefix_error (error, _ ("Cannot open “%s”: "), name);
  return input;
}

static guint32
find_thread (const Source *self, gint64 tid, FpTime time)
{
  guint32 thread = tid >= 0 ? fp_index_lookup (&self->by_tid.latest, tid, 0) : FP_NONE;

  while (thread != FP_NONE && self->by_tid.earlier[thread] != FP_NONE
         && self->scope->capture->threads.data[thread].life.from > time)
    thread = self->by_tid.earlier[thread];
  return thread;
}

/* In a pid namespace, perf's lines have the ids that threads call themselves. */
static guint32
find_owner (const Source *self, const FpTextEvent *event)
{
  const FpThread *threads = self->scope->capture->threads.data;

  for (guint32 i = fp_index_lookup (&self->by_vtid.latest, event->tid, 0); i != FP_NONE;
       i = self->by_vtid.earlier[i])
    if (threads[i].vtid > 0 && threads[i].life.from <= event->time)
      return i;
  return find_thread (self, event->tid, event->time);
}

static gboolean
is_chosen (const Source *self, guint32 thread)
{
  return thread != FP_NONE && self->scope->is_chosen[thread];
}

static gboolean
concerns_chosen (const Source *self, const FpTextEvent *event, const FpPayload *payload)
{
  static const char *const keys[] = { "pid", "prev_pid", "next_pid", "child_pid" };

  if (self->scope->is_chosen == NULL || is_chosen (self, find_owner (self, event)))
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (is_chosen (self,
                   find_thread (self, fp_payload_get_integer (payload, keys[i], -1), event->time)))
      return TRUE;
  return FALSE;
}

static char *
sanitize (FpSlice text)
{
  return fp_slice_is_empty (text) ? g_strdup ("")
                                  : fp_text_sanitize (text.start, (gssize)fp_slice_length (text));
}

static GVariant *
to_variant (const FpField *field)
{
  const gboolean is_name = field->kind == FP_FIELD_STRING
                           || fp_slice_has_suffix (field->key, "comm")
                           || fp_slice_has_suffix (field->key, "name");
  FpSlice digits = field->value;
  guint64 address;
  gint64 number;

  if (field->kind == FP_FIELD_NUMBER)
    return g_variant_new_int64 (field->number);
  if (field->kind == FP_FIELD_BITS)
    return g_variant_new (FP_RAW_HEXADECIMAL, (guint64)field->number);
  if (!is_name && fp_slice_to_integer (digits, &number))
    return g_variant_new_int64 (number);
  if (!is_name && fp_slice_take_prefix (&digits, "0x") && fp_slice_to_address (digits, &address))
    return g_variant_new (FP_RAW_HEXADECIMAL, address);
  return g_variant_new_take_string (sanitize (field->value));
}

static FpRawEvent *
make_event (const Source *self, const FpTextEvent *event, const FpPayload *payload)
{
  GVariantBuilder fields;

  g_variant_builder_init (&fields, G_VARIANT_TYPE_VARDICT);
  for (guint i = 0; i < payload->n_fields; i++)
    {
      g_autofree char *key = fp_slice_dup (payload->fields[i].key);

      g_variant_builder_add (&fields, "{sv}", key, to_variant (&payload->fields[i]));
    }
  if (event->period >= 0)
    g_variant_builder_add (&fields, "{sv}", "context.period", g_variant_new_int64 (event->period));

  const FpRawEvent raw
      = { .time = event->time,
          .thread = find_owner (self, event),
          .cpu = event->cpu,
          .name = fp_slice_is_empty (event->name) ? g_strdup ("sample") : sanitize (event->name),
          .fields = g_variant_ref_sink (g_variant_builder_end (&fields)) };
  return g_memdup2 (&raw, sizeof raw);
}

static gboolean
read_event (const FpEventLines *lines, FpTextEvent *event)
{
  FpLine line;

  if (lines->read != NULL)
    return lines->read (lines->state, event);
  while (fp_input_read_line (lines->input, &line))
    if (lines->parse (lines->state, fp_line_get_slice (&line), event))
      return TRUE;
  return FALSE;
}

static FpRawEvent *
source_next (FpEventSource *source, GError **error)
{
  Source *self = (Source *)source;
  const FpRange range = self->scope->range;
  FpTextEvent event;
  FpPayload payload;

  while (read_event (&self->lines, &event))
    {
      if (!event.has_time)
        continue;
      self->latest = MAX (self->latest, event.time);
      if (event.time < range.from)
        continue;
      if (event.time >= range.to)
        return NULL;
      if (event.fields != NULL)
        payload = *event.fields;
      else
        fp_payload_parse (&payload, fp_tracepoint_get_bare_name (event.name), event.payload);
      if (concerns_chosen (self, &event, &payload))
        return make_event (self, &event, &payload);
    }
  /* Damage past the last event that was loaded has had its warning. */
  if (self->latest < self->scope->capture->range.to && self->lines.input != NULL)
    fp_input_check (self->lines.input, error);
  return NULL;
}

static void
source_free (FpEventSource *source)
{
  Source *self = (Source *)source;

  self->lines.free (self->lines.state);
  fp_tid_index_clear (&self->by_tid);
  fp_tid_index_clear (&self->by_vtid);
  g_free (self);
}

FpEventSource *
fp_text_events_new (const FpEventScope *scope, const FpEventLines *lines)
{
  const FpCapture *capture = scope->capture;
  Source *self = g_new (Source, 1);

  *self = (Source){ { source_next, source_free }, scope, *lines, .latest = FP_TIME_MIN };
  fp_tid_index_init (&self->by_tid, capture, FALSE);
  fp_tid_index_init (&self->by_vtid, capture, TRUE);
  return &self->source;
}
