#pragma once

#include "calltree/fp-comparison.h"

/* A line "outer;inner VALUE" for each stack with a self value other than zero, sorted by bytes. */
gboolean fp_export_folded (GOutputStream *stream,
                           const FpCallTree *tree,
                           const FpMetric *metric,
                           GCancellable *cancellable,
                           GError **error);

/* The same with "outer;inner BEFORE AFTER", for each stack where either is not zero. */
gboolean fp_export_folded_comparison (GOutputStream *stream,
                                      const FpComparison *comparison,
                                      GCancellable *cancellable,
                                      GError **error);
