/* From the records of a perf.data to a builder. */
#pragma once

#include "readers/fp-file-reader.h"
#include "readers/perf/data/fp-perf-file.h"

/* Adds a builder to the context, and returns it. Fails if there is no sample. `input` is what
 * `file` was opened from. */
FpBuilder *fp_perf_read_records (FpReadContext *context,
                                 FpPerfFile *file,
                                 const FpInput *input,
                                 GError **error);
