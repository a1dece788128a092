/* perf's own format. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_perf_data_format;
