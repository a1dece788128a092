/* Decides whose symbols a file holds, where neither its name nor a build id says. */
#pragma once

#include "symbols/fp-address-group.h"

/* Applies `file` to the FpAddressGroups that it describes, and warns if there are none. */
void
fp_symbol_match_apply (const FpSymbolFile *file, const GPtrArray *groups, FpFunctions *functions);

/* Applies to each host's kernel the one of `files` that describes it best. */
void fp_symbol_match_apply_kernels (const GPtrArray *files,
                                    const GPtrArray *groups,
                                    FpCapture *const *captures,
                                    FpFunctions *functions);
