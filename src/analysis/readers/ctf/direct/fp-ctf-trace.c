#include "config.h"

#include "readers/ctf/direct/fp-ctf-trace.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define PACKET_MAGIC 0xc1fc1fc1u
#define NS_PER_SECOND 1000000000

/* Ids may be far apart, so the table by id is no longer than this for each event class. */
#define MAX_IDS_PER_CLASS 16

/* Of all event classes together: aliases let a short text declare very many. */
#define MAX_FIELDS_IN_ALL 16000000

static gboolean
loads_only (const FpCtfStep *step, FpCtfRole first, FpCtfRole second)
{
  const FpCtfLoad *loads = step->registers.data;

  return step->registers.len == (second != FP_CTF_ROLE_NONE ? 2 : 1) && loads[0].target == first
         && (second == FP_CTF_ROLE_NONE || loads[1].target == second);
}

static FpCtfShortHeader
find_short_header (const FpCtfPlan *plan, guint64 n_ids)
{
  const FpCtfStep *first = plan->steps.data;

  if (first->action == FP_CTF_STOP && loads_only (first, FP_CTF_ROLE_EVENT_CLASS, FP_CTF_ROLE_TIME))
    return (FpCtfShortHeader){ first->alignment_mask, first->n_bits, first->registers.data[0],
                               first->registers.data[1], n_ids };
  if (first->action != FP_CTF_SELECT || first->source != FP_CTF_ROLE_EVENT_CLASS
      || !loads_only (first, FP_CTF_ROLE_EVENT_CLASS, FP_CTF_ROLE_NONE) || first->choices.len == 0
      || first->choices.data[0].low != 0)
    return (FpCtfShortHeader){ 0 };

  const FpCtfStep *second = &plan->steps.data[first->choices.data[0].step];
  if (second->action != FP_CTF_STOP || !loads_only (second, FP_CTF_ROLE_TIME, FP_CTF_ROLE_NONE)
      || second->alignment_mask > first->alignment_mask)
    return (FpCtfShortHeader){ 0 };

  const guint64 offset = (first->n_bits + second->alignment_mask) & ~second->alignment_mask;
  FpCtfShortHeader header
      = { first->alignment_mask, offset + second->n_bits, first->registers.data[0],
          second->registers.data[0], MIN (n_ids, first->choices.data[0].span + 1) };
  header.time.offset += offset;
  return header;
}

/* In CTF 1.8, times that name no clock count on the only one, or in nanoseconds. */
static gboolean
find_clock (FpCtfStreamClass *self, const FpCtfSchema *schema, GError **error)
{
  const FpCtfLayout *layout = &self->header->layout;
  const char *name = schema->is_ctf2 ? self->schema->clock : layout->clock;
  const FpCtfClock *clock = schema->clocks->len == 0 && name == NULL
                                ? &(const FpCtfClock){ .frequency = NS_PER_SECOND }
                                : NULL;

  if (!fp_ctf_stream_class_has (self, FP_CTF_ROLE_TIME)
      && !fp_ctf_stream_class_has (self, FP_CTF_ROLE_BEGIN))
    return TRUE;
  for (guint i = 0; i < schema->clocks->len; i++)
    if (name != NULL ? g_str_equal (g_array_index (schema->clocks, FpCtfClock, i).name, name)
                     : schema->clocks->len == 1)
      clock = &g_array_index (schema->clocks, FpCtfClock, i);

  if (clock == NULL || clock->frequency == 0
      || __builtin_add_overflow ((__int128)clock->offset_seconds * NS_PER_SECOND,
                                 clock->offset_cycles * NS_PER_SECOND / clock->frequency,
                                 &self->clock_offset))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("a stream’s clock is missing or invalid"));
      return FALSE;
    }
  if (layout->role_sizes[FP_CTF_ROLE_BEGIN] % 64 != 0
      || layout->role_sizes[FP_CTF_ROLE_END] % 64 != 0)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("packet times of fewer than 64 bits are not supported"));
      return FALSE;
    }
  self->frequency = clock->frequency;
  self->clock_uid = clock->uid;
  return TRUE;
}

static gboolean
init_class (FpCtfStreamClass *self,
            const FpCtfTrace *trace,
            const FpCtfStreamSchema *schema,
            GError **error)
{
  g_mutex_init (&self->lock);
  self->schema = schema;
  self->plans = g_new0 (FpCtfPlan *, schema->n_events);
  self->classes = g_ptr_array_new ();
  g_ptr_array_set_size (self->classes, (int)schema->n_events);
  if (schema->n_events > 0)
    self->n_ids = MIN (schema->events[schema->n_events - 1].id,
                       (guint64)MAX_IDS_PER_CLASS * schema->n_events + 4096)
                  + 1;
  self->plans_by_id = g_new0 (FpCtfPlan *, self->n_ids);

  self->context
      = fp_ctf_plan_new_for_scope (trace->schema, trace->header, schema->packet_context, error);
  if (self->context != NULL)
    self->header
        = fp_ctf_plan_new_for_scope (trace->schema, self->context, schema->event_header, error);
  if (self->header == NULL)
    return FALSE;
  self->short_header = find_short_header (self->header, self->n_ids);
  return find_clock (self, trace->schema, error);
}

/* Event classes are compiled when they are met, which is too late to choose another decoder. */
static gboolean
check_events (const FpCtfTrace *self, GError **error)
{
  gsize n_fields = 0;

  for (const FpCtfStreamClass *stream = self->classes; stream < self->classes + self->n_classes;
       stream++)
    for (guint32 i = 0; i < stream->schema->n_events; i++)
      {
        g_auto (FpCtfLayout) layout = { 0 };

        fp_ctf_layout_init (&layout, self->schema, &stream->header->layout);
        if (!fp_ctf_layout_add_event (&layout, stream->schema, i, error))
          {
            g_prefix_error (error, _ ("event “%s”: "), stream->schema->events[i].name);
            return FALSE;
          }
        n_fields += layout.nodes.len;
        if (n_fields > MAX_FIELDS_IN_ALL)
          {
            g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                         _ ("the events have more than %'d fields in all"), MAX_FIELDS_IN_ALL);
            return FALSE;
          }
      }
  return TRUE;
}

FpCtfTrace *
fp_ctf_trace_new (const void *metadata, gsize size, GError **error)
{
  g_autoptr (FpCtfTrace) self = g_new0 (FpCtfTrace, 1);

  self->schema = fp_ctf_schema_parse (metadata, size, error);
  if (self->schema == NULL)
    return NULL;
  self->header = fp_ctf_plan_new_for_scope (self->schema, NULL, self->schema->packet_header, error);
  if (self->header == NULL)
    return NULL;

  const char *tracer = fp_ctf_schema_get_environment (self->schema, "tracer_name");
  self->is_lttng = tracer != NULL && g_str_has_prefix (tracer, "lttng");
  self->classes = g_new0 (FpCtfStreamClass, self->schema->streams->len);
  for (guint i = 0; i < self->schema->streams->len; i++)
    if (!init_class (&self->classes[self->n_classes++], self,
                     &g_array_index (self->schema->streams, FpCtfStreamSchema, i), error))
      return NULL;
  return check_events (self, error) ? g_steal_pointer (&self) : NULL;
}

static void
clear_class (FpCtfStreamClass *self)
{
  for (guint i = 0; i < self->schema->n_events; i++)
    g_clear_pointer (&self->plans[i], fp_ctf_plan_free);
  g_clear_pointer (&self->context, fp_ctf_plan_free);
  g_clear_pointer (&self->header, fp_ctf_plan_free);
  g_ptr_array_unref (self->classes);
  g_free (self->plans);
  g_free (self->plans_by_id);
  g_mutex_clear (&self->lock);
}

void
fp_ctf_trace_free (FpCtfTrace *trace)
{
  for (guint i = 0; i < trace->n_classes; i++)
    clear_class (&trace->classes[i]);
  g_free (trace->classes);
  g_clear_pointer (&trace->header, fp_ctf_plan_free);
  g_clear_pointer (&trace->schema, fp_ctf_schema_free);
  g_free (trace);
}

/* The schemas of streams and of events both begin with their id. */
static int
compare_ids (const void *a, const void *b)
{
  return (*(const guint64 *)a > *(const guint64 *)b) - (*(const guint64 *)a < *(const guint64 *)b);
}

FpCtfOutcome
fp_ctf_trace_begin_packet (const FpCtfTrace *trace,
                           FpCtfCursor *cursor,
                           FpCtfStreamClass **stream_class)
{
  const FpCtfStreamSchema *streams = trace->classes[0].schema;
  guint64 *registers = cursor->registers;

  cursor->position = 0;
  memset (registers, 0, sizeof cursor->registers);
  registers[FP_CTF_ROLE_MAGIC] = PACKET_MAGIC;
  registers[FP_CTF_ROLE_STREAM_CLASS] = streams->id;

  const FpCtfOutcome outcome = fp_ctf_cursor_run (cursor, trace->header);
  const FpCtfStreamSchema *stream = bsearch (&registers[FP_CTF_ROLE_STREAM_CLASS], streams,
                                             trace->n_classes, sizeof *streams, compare_ids);
  if (outcome != FP_CTF_DECODED)
    return outcome;
  if ((guint32)registers[FP_CTF_ROLE_MAGIC] != PACKET_MAGIC || stream == NULL)
    return FP_CTF_INVALID;

  *stream_class = &trace->classes[stream - streams];
  registers[FP_CTF_ROLE_CPU] = FP_NONE;
  if (stream->n_events > 0)
    registers[FP_CTF_ROLE_EVENT_CLASS] = stream->events[0].id;
  return fp_ctf_cursor_run (cursor, (*stream_class)->context);
}

const FpCtfPlan *
fp_ctf_stream_class_get_plan (FpCtfStreamClass *stream_class, guint64 id, GError **error)
{
  const FpCtfStreamSchema *stream = stream_class->schema;
  FpCtfPlan *plan
      = id < stream_class->n_ids ? g_atomic_pointer_get (&stream_class->plans_by_id[id]) : NULL;

  if (plan != NULL)
    return plan;

  const FpCtfEventSchema *event
      = stream->n_events > 0
            ? bsearch (&id, stream->events, stream->n_events, sizeof *event, compare_ids)
            : NULL;
  if (event == NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                   _ ("the metadata has no event with the id %llu"), (unsigned long long)id);
      return NULL;
    }

  const guint32 index = event - stream->events;
  g_mutex_lock (&stream_class->lock);
  plan = stream_class->plans[index];
  if (plan == NULL
      && (plan = fp_ctf_plan_new_for_event (stream_class->header, stream, index, error)) != NULL)
    {
      stream_class->plans[index] = plan;
      stream_class->classes->pdata[index] = plan->event_class;
      if (id < stream_class->n_ids)
        g_atomic_pointer_set (&stream_class->plans_by_id[id], plan);
    }
  g_mutex_unlock (&stream_class->lock);
  return plan;
}
