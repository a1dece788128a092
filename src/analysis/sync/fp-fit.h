/* The analyses: from what two hosts exchanged to the line between their clocks. Each fills
 * `pair->fit`, in time that is linear in the messages. */
#pragma once

#include "model/fp-sync.h"

/* Where a line with no message on its wrong side exists, the result is one. */
void fp_fit_convex_hull (FpHostPair *pair);

/* Least squares over the exchanges. The fit keeps its hulls, if it has any. */
void fp_fit_regression (FpHostPair *pair);
