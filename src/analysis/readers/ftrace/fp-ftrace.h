/* ftrace's text, from tracefs, `trace-cmd report` or systrace. */
#pragma once

#include "readers/fp-file-reader.h"

gboolean fp_ftrace_probe (const char *head, gsize length);
gboolean fp_ftrace_read (FpReadContext *context, FpInput *input, GError **error);
