#include "config.h"

#include "readers/perf/fp-perf-samples.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint32 thread;
  FpSample sample;
} UndatedSample;

struct FpPerfSamples
{
  FpBuilder *builder;
  FpTracepoints *tracepoints;
  FpPerfTypes *types;
  FP_COLUMN (UndatedSample) undated; /* they go at the end of the recording */
};

FpPerfSamples *
fp_perf_samples_new (FpBuilder *builder, FpTracepoints *tracepoints)
{
  FpPerfSamples *self = g_new (FpPerfSamples, 1);

  *self = (FpPerfSamples){ builder, tracepoints, fp_perf_types_new (builder) };
  return self;
}

void
fp_perf_samples_free (FpPerfSamples *self)
{
  fp_perf_types_free (self->types);
  FP_COLUMN_CLEAR (self->undated);
  g_free (self);
}

const FpPerfEvent *
fp_perf_samples_find_event (FpPerfSamples *self, FpSlice name)
{
  return fp_perf_types_find (self->types, name);
}

/* The scheduler has no thread for the idle task, or for one that goes only by its name. */
static guint32
get_other_thread (FpPerfSamples *self, const FpTextEvent *event)
{
  if (event->tid == 0)
    return fp_text_reader_get_idle_thread (self->builder);

  const FpNameId name = fp_slice_intern (event->comm, self->builder);
  return fp_text_reader_get_stand_in (self->builder, name, name);
}

/* Such a sample says nothing of what a CPU runs, and a dummy time nothing of the range. */
static guint32
count_wait (FpPerfSamples *self, const FpPerfLine *line, guint64 number)
{
  const FpRange range = fp_builder_get_capture (self->builder)->range;
  FpTextEvent event = line->event;

  event.cpu = FP_NONE;

  const guint32 thread = fp_tracepoints_add (self->tracepoints, &event, number);
  if (line->has_dummy_time)
    fp_builder_restore_range (self->builder, range);
  return thread;
}

FpPerfCounted
fp_perf_samples_count (FpPerfSamples *self, const FpPerfLine *line, guint64 number)
{
  const guint32 thread = fp_perf_line_is_off_cpu (line)
                             ? count_wait (self, line, number)
                             : fp_tracepoints_add (self->tracepoints, &line->event, number);

  return (FpPerfCounted){ fp_perf_types_get (self->types, line),
                          thread != FP_NONE ? thread : get_other_thread (self, &line->event),
                          line->event.time, line->has_dummy_time,
                          line->event.period >= 0 ? line->event.period : 1 };
}

void
fp_perf_samples_add (FpPerfSamples *self, const FpPerfCounted *counted, FpStackId stack)
{
  FpSample sample = { counted->weight, stack, counted->event->type, counted->event->count_type };

  if (stack == FP_EMPTY_STACK)
    sample.stack = fp_push_name (self->builder, FP_EMPTY_STACK,
                                 fp_builder_intern (self->builder, "[no stack]", -1));
  if (counted->has_dummy_time)
    FP_COLUMN_APPEND (self->undated, (UndatedSample){ counted->thread, sample });
  else
    fp_builder_add_sample (self->builder, counted->thread, counted->time, &sample);
}

static void
add_undated_samples (const FpPerfSamples *self)
{
  const FpTime end = MAX (fp_builder_get_capture (self->builder)->range.to, 0);

  for (gsize i = 0; i < self->undated.len; i++)
    {
      fp_builder_count_events (self->builder, 0, end, end);
      fp_builder_add_sample (self->builder, self->undated.data[i].thread, end,
                             &self->undated.data[i].sample);
    }
}

gboolean
fp_perf_samples_finish (FpPerfSamples *self, GError **error)
{
  if (self == NULL || fp_perf_types_is_empty (self->types))
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("perf recorded no samples"));
      return FALSE;
    }
  add_undated_samples (self);
  fp_perf_types_finish (self->types);
  return TRUE;
}
