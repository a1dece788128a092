/* perf's own format, read through `perf script`. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_perf_data_format;
