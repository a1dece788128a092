/* Tells the user which names are missing, and how to get them. */
#pragma once

#include "symbols/fp-address-group.h"

/* Adds the missing binaries and their warnings to `functions`, the costliest first. */
void fp_missing_names_report (const GPtrArray *groups,
                              FpCapture *const *captures,
                              guint n_captures,
                              FpFunctions *functions);
