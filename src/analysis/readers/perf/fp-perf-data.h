/* perf's own format, read through `perf script`. */
#pragma once

#include "readers/fp-file-reader.h"

/* Adds the paths of the files named “perf.data” at any depth. Returns whether there are any. */
gboolean fp_perf_data_find (const char *folder, GPtrArray *files, GCancellable *cancellable);

gboolean fp_perf_data_probe (const char *head, gsize length);
gboolean fp_perf_data_read (FpReadContext *context, FpInput *input, GError **error);

/* perf's option that names the file at `path`. */
char *fp_perf_data_get_input_option (const char *path);
