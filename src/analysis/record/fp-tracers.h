/* What drives each tracer. Each adds to `binaries` (of char *) the files that the recording needs
 * for its names. */
#pragma once

#include "record/fp-child.h"

gboolean fp_record_with_lttng (FpRecorder *recorder, GPtrArray *binaries, GError **error);
gboolean fp_record_with_perf (FpRecorder *recorder, GPtrArray *binaries, GError **error);
