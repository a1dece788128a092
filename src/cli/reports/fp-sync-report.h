#pragma once

#include "cli/reports/fp-destination.h"
#include "model/fp-recording.h"

/* The hosts, the pairs and the matchers' counts, as text or JSON. `only` is one pair, or NULL for
 * all. */
gboolean fp_report_sync (const FpDestination *output,
                         const FpSync *sync,
                         const FpHostPair *only,
                         GError **error);
