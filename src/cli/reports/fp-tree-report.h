/* A call tree as text or JSON, depth first and heaviest first. */
#pragma once

#include "calltree/fp-call-tree.h"
#include "cli/reports/fp-destination.h"
#include "eventtypes/fp-metric.h"

/* Text leaves out the frames below `min_share` of the whole, and says how many. */
gboolean fp_report_tree (const FpDestination *output,
                         const FpMetric *metric,
                         const FpCallTree *tree,
                         double min_share,
                         GError **error);
