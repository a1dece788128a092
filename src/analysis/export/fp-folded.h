#pragma once

#include "calltree/fp-call-tree.h"
#include "eventtypes/fp-metric.h"

/* A line "outer;inner VALUE" for each stack with a self value other than zero, sorted by bytes. */
gboolean fp_export_folded (GOutputStream *stream,
                           const FpCallTree *tree,
                           const FpMetric *metric,
                           GCancellable *cancellable,
                           GError **error);
