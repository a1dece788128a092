/* The text that `perf script` prints. */
#pragma once

#include "readers/text/fp-text-reader.h"

extern const FpInputFormat fp_perf_script_format;

#define FP_PERF_NO_STACKS                                                                          \
  {                                                                                                \
    N_ ("No Samples in This Trace"),                                                               \
        N_ ("This trace has no samples of stacks. To record them, run:"),                          \
        "flamepath-cli record --perf -o trace -- ./program"                                        \
  }
