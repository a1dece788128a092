/* ftrace's text, from tracefs, `trace-cmd report` or systrace. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_ftrace_format;
