/* The text that `perf script` prints. */
#pragma once

#include "readers/perf/fp-perf-orphans.h"
#include "readers/text/fp-text-reader.h"

gboolean fp_perf_script_probe (const char *head, gsize length);
gboolean fp_perf_script_read (FpReadContext *context, FpInput *input, GError **error);

/* Reads `text`, which perf made of the file that `warnings` names. Returns the context's builder
 * for it, or fails if it has no sample. The `orphans` are left for the caller to place. */
FpBuilder *fp_perf_script_read_text (FpLineWarnings *warnings,
                                     FpInput *text,
                                     FpPerfOrphans *orphans,
                                     GError **error);
