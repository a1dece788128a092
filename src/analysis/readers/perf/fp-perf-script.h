/* The text that `perf script` prints. */
#pragma once

#include "readers/perf/fp-perf-orphans.h"
#include "readers/text/fp-text-reader.h"

extern const FpInputFormat fp_perf_script_format;

#define FP_PERF_NO_STACKS                                                                          \
  {                                                                                                \
    N_ ("No Samples in This Trace"),                                                               \
        N_ ("This trace has no samples of stacks. To record them, run:"),                          \
        "flamepath-cli record --perf -o trace -- ./program"                                        \
  }

/* Reads `text`, which perf made of the file that `warnings` names. Returns the context's builder
 * for it, or fails if it has no sample. The `orphans` are left for the caller to place. */
FpBuilder *fp_perf_script_read_text (FpLineWarnings *warnings,
                                     FpInput *text,
                                     FpPerfOrphans *orphans,
                                     GError **error);
