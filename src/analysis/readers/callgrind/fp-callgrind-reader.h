/* Reads the Callgrind format, as Valgrind's tools, Xdebug, yappi and pyprof2calltree write it. */
#pragma once

#include "readers/fp-file-reader.h"

gboolean fp_callgrind_probe (const char *head, gsize length);
gboolean fp_callgrind_read (FpReadContext *context, FpInput *input, GError **error);
