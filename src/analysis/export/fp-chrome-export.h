#pragma once

#include "critpath/fp-critical-path.h"

/* The query's threads over its range as Chrome trace JSON: their calls, instants, gauges and flows,
 * their states in a process of their own, and likewise `path`, which may be NULL, with an arrow
 * wherever it changes threads. Times are microseconds with three decimals. Fails for a recording
 * with no times.
 */
gboolean fp_export_chrome (GOutputStream *stream,
                           const FpRecording *recording,
                           const FpTreeQuery *query,
                           const FpCriticalPath *path,
                           GCancellable *cancellable,
                           GError **error);
