/* perf prints no binary for an inlined frame, and where the debug information names a function
 * otherwise than its symbol does, no outer frame either. These orphans get a binary afterwards. */
#pragma once

#include "readers/perf/fp-perf-mappings.h"

typedef struct FpPerfOrphans FpPerfOrphans;

FpPerfOrphans *fp_perf_orphans_new (void);
void fp_perf_orphans_free (FpPerfOrphans *self);

/* `time` is that of the sample that has the frame. */
void fp_perf_orphans_add (FpPerfOrphans *self, FpFrameId frame, guint64 address, FpTime time);

void fp_perf_orphans_search_mappings (FpPerfOrphans *self, FpPerfMappings *mappings);

/* perf's --time option for samples that hold the orphans still unplaced, or NULL for none. */
char *fp_perf_orphans_get_time_option (const FpPerfOrphans *self);

/* Takes the call chains of those samples, printed with --no-inline. */
void fp_perf_orphans_search_chains (FpPerfOrphans *self, FpInput *text, FpBuilder *builder);

/* Gives each frame the binary in which it was found, unless it was found in several. */
void fp_perf_orphans_place (const FpPerfOrphans *self, FpBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPerfOrphans, fp_perf_orphans_free)
