#pragma once

#include "cli/fp-invocation.h"

/* The hosts, the pairs and the matchers' counts, as text or JSON. `only` is one pair, or NULL for
 * all. */
gboolean fp_report_sync (const FpInvocation *call, const FpHostPair *only, GError **error);
