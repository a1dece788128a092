/* Finds where a frame lies in its binary's file. perf prints the address that the process saw,
 * which its records of mappings turn into an offset; but in a call chain, older versions print the
 * offset. */
#pragma once

#include "readers/perf/fp-perf-syntax.h"

typedef struct FpPerfMappings FpPerfMappings;

FpPerfMappings *fp_perf_mappings_new (FpBuilder *builder);
void fp_perf_mappings_free (FpPerfMappings *self);

/* Takes the payload of a PERF_RECORD_MMAP or PERF_RECORD_MMAP2 line. */
void fp_perf_mappings_add (FpPerfMappings *self, FpSlice payload);

/* For a sample with no call chain. FP_NO_ADDRESS where no mapping holds the frame. */
guint64 fp_perf_mappings_find_offset (FpPerfMappings *self, gint64 pid, const FpPerfFrame *frame);

/* Takes any frame of a call chain. Returns whether those so far have shown what their numbers are.
 */
gboolean fp_perf_mappings_study_chain (FpPerfMappings *self, const FpPerfFrame *frame);
guint64
fp_perf_mappings_find_chain_offset (FpPerfMappings *self, gint64 pid, const FpPerfFrame *frame);

/* The only binary that could hold this number of a call chain, or FP_NO_NAME. Add no mapping after
 * it. */
FpNameId fp_perf_mappings_find_binary (FpPerfMappings *self, guint64 number);
