/* The layouts of tracepoints, which a perf.data carries as the traced kernel described them. */
#pragma once

#include "base/fp-bytes.h"
#include "readers/text/fp-payload.h"

typedef struct FpPerfLayouts FpPerfLayouts;
typedef struct tep_event FpPerfLayout;

/* From perf's "tracing data". What is damaged is left out. */
FpPerfLayouts *fp_perf_layouts_new (FpBytes data);
void fp_perf_layouts_free (FpPerfLayouts *self);

/* Or NULL. */
const FpPerfLayout *fp_perf_layouts_find (const FpPerfLayouts *self, guint64 id);

/* "sched:sched_switch" */
char *fp_perf_layout_get_name (const FpPerfLayout *layout);

/* Its common_flags, or -1. */
gint64 fp_perf_layout_read_flags (const FpPerfLayout *layout, FpBytes raw);

/* The payload points into `raw`. Arrays are written as text into `arrays`, or left out if that is
 * NULL. */
void fp_perf_layouts_read_fields (const FpPerfLayouts *self,
                                  const FpPerfLayout *layout,
                                  FpBytes raw,
                                  GStringChunk *arrays,
                                  FpPayload *payload);
