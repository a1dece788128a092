/* Packs a thread's successive entries and exits into one record, on the core that decoded them, so
 * that the merge has to look at only a few. */
#pragma once

#include "readers/ctf/direct/fp-ctf-cursor.h"

/* Appends the records of `batch` to `packed`. `classes` are the stream's. */
void fp_ctf_pack_call_runs (const FpCtfWords *batch, const GPtrArray *classes, FpCtfWords *packed);
