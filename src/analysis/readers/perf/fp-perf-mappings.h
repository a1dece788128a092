/* For a sample with no call chain, perf prints the address that the process saw. Its records of
 * mappings turn that into an offset in the binary's file. */
#pragma once

#include "readers/perf/fp-perf-syntax.h"

typedef struct FpPerfMappings FpPerfMappings;

FpPerfMappings *fp_perf_mappings_new (FpBuilder *builder);
void fp_perf_mappings_free (FpPerfMappings *self);

/* Takes the payload of a PERF_RECORD_MMAP or PERF_RECORD_MMAP2 line. */
void fp_perf_mappings_add (FpPerfMappings *self, FpSlice payload);

/* G_MAXUINT64 where no mapping holds the frame. */
guint64 fp_perf_mappings_find_offset (FpPerfMappings *self, gint64 pid, const FpPerfFrame *frame);
