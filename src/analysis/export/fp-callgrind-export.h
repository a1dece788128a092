#pragma once

#include "calltree/fp-call-tree.h"
#include "eventtypes/fp-metric.h"

/* The tree as a Callgrind profile with every real type, `metric` first if it is one. Frames that
 * are no functions, such as threads and waits, become functions of their name. */
gboolean fp_export_callgrind (GOutputStream *stream,
                              const FpCallTree *tree,
                              const FpMetric *metric,
                              GCancellable *cancellable,
                              GError **error);

/* What to tell whoever exports that tree, or NULL. */
const char *fp_export_callgrind_get_warning (const FpCallTree *tree);
