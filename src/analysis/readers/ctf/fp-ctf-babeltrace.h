/* The decoder that reads any CTF: libbabeltrace2, in helper processes. */
#pragma once

#include "readers/fp-read-context.h"

typedef struct FpCtfBabeltrace FpCtfBabeltrace;

/* Opens `folders` (of FpCtfFolder). It appends to `streams` each FpCtfStream, which lasts as long
 * as the decoder, and to `problems` a sentence for each file that cannot be read.
 * `with_all_fields` adds what fp-ctf-fields.h describes. */
FpCtfBabeltrace *fp_ctf_babeltrace_open (FpReadContext *context,
                                         const GPtrArray *folders,
                                         gboolean with_all_fields,
                                         GPtrArray *streams,
                                         GPtrArray *problems);
void fp_ctf_babeltrace_free (FpCtfBabeltrace *decoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfBabeltrace, fp_ctf_babeltrace_free)
