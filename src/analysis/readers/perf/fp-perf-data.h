/* perf's own format, read through `perf script`. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_perf_data_format;

/* perf's option that names the file at `path`. */
char *fp_perf_data_get_input_option (const char *path);
