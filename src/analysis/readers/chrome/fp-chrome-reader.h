/* The Trace Event Format: the JSON of Chrome, Perfetto, clang -ftime-trace and many others. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_chrome_format;
