/* From perf's events to event types, and the choice of the default among them. */
#pragma once

#include "readers/perf/fp-perf-syntax.h"

typedef struct
{
  char *name;
  guint16 type;
  guint16 count_type;
  gboolean has_period;
  gboolean has_call_chains;
} FpPerfEvent;

typedef struct FpPerfTypes FpPerfTypes;

FpPerfTypes *fp_perf_types_new (FpBuilder *builder);
void fp_perf_types_free (FpPerfTypes *self);
gboolean fp_perf_types_is_empty (const FpPerfTypes *self);

gboolean fp_perf_line_is_off_cpu (const FpPerfLine *line);

/* NULL for an event that has not come yet. */
FpPerfEvent *fp_perf_types_find (FpPerfTypes *self, FpSlice name);

/* The event of a sample, which is added if new. */
FpPerfEvent *fp_perf_types_get (FpPerfTypes *self, const FpPerfLine *line);

/* Once the builder has every sample. */
void fp_perf_types_finish (FpPerfTypes *self);
