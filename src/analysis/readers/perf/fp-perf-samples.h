/* Gives perf's samples to the scheduler and the builder, whether they came as text or not. */
#pragma once

#include "readers/perf/fp-perf-types.h"

typedef struct FpPerfSamples FpPerfSamples;

/* A sample that waits for its stack. */
typedef struct
{
  FpPerfEvent *event;
  guint32 thread;
  FpTime time;
  gboolean has_dummy_time;
  gint64 weight;
} FpPerfCounted;

FpPerfSamples *fp_perf_samples_new (FpBuilder *builder, FpTracepoints *tracepoints);
void fp_perf_samples_free (FpPerfSamples *self);

/* NULL for an event that has not come yet. */
const FpPerfEvent *fp_perf_samples_find_event (FpPerfSamples *self, FpSlice name);

/* In order of time. `number` is that of its line, or 0. */
FpPerfCounted fp_perf_samples_count (FpPerfSamples *self, const FpPerfLine *line, guint64 number);

/* `stack` may be empty. */
void fp_perf_samples_add (FpPerfSamples *self, const FpPerfCounted *counted, FpStackId stack);

/* Fails if there was no sample. `self` may be NULL. */
gboolean fp_perf_samples_finish (FpPerfSamples *self, GError **error);
