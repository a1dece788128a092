/* A call tree as text or JSON, depth first and heaviest first. */
#pragma once

#include "cli/fp-invocation.h"

/* Text leaves out the frames below `min_share` of the whole, and says how many. */
gboolean
fp_report_tree (const FpInvocation *call, const FpCallTree *tree, double min_share, GError **error);
