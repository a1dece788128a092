/* Comparisons as text and JSON. */
#pragma once

#include "calltree/fp-comparison.h"
#include "calltree/fp-profile-changes.h"
#include "cli/reports/fp-destination.h"

/* Text leaves out the frames that are below `min_share` on both sides. */
gboolean fp_report_comparison (const FpDestination *output,
                               const FpMetric *metric,
                               const FpComparison *comparison,
                               double min_share,
                               GError **error);

gboolean fp_report_function_changes (const FpDestination *output,
                                     const FpMetric *metric,
                                     const FpProfileChanges *changes,
                                     GError **error);
