/* The Trace Event Format: the JSON of Chrome, Perfetto, clang -ftime-trace and many others. */
#pragma once

#include "readers/fp-file-reader.h"

gboolean fp_chrome_probe (const char *head, gsize length);
gboolean fp_chrome_read (FpReadContext *context, FpInput *input, GError **error);
