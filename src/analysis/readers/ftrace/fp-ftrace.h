/* ftrace's text, from tracefs, `trace-cmd report` or systrace. */
#pragma once

#include "readers/fp-file-reader.h"

extern const FpInputFormat fp_ftrace_format;

/* For text that is a part of another trace, and may have no events. */
void fp_ftrace_read_into (FpReadContext *context, FpInput *input, FpBuilder *builder);
