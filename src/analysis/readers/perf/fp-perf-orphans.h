/* perf prints no binary for an inlined frame, and where the debug information names a function
 * otherwise than its symbol does, no outer frame either. These orphans get a binary afterwards. */
#pragma once

#include "readers/perf/fp-perf-mappings.h"

typedef struct FpPerfOrphans FpPerfOrphans;

FpPerfOrphans *fp_perf_orphans_new (void);
void fp_perf_orphans_free (FpPerfOrphans *self);

void fp_perf_orphans_add (FpPerfOrphans *self, FpFrameId frame, guint64 address);

/* Gives each frame the only binary whose mappings hold its addresses, if there is one. */
void
fp_perf_orphans_place (const FpPerfOrphans *self, FpPerfMappings *mappings, FpBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPerfOrphans, fp_perf_orphans_free)
