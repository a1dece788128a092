/* Finds where a range to load lies on each host's own clock. */
#pragma once

#include "readers/fp-input-format.h"
#include "sync/fp-synchronize.h"

/* When the hosts of a load were traced, before most of it is read. */
typedef struct FpOutline FpOutline;

/* It starts with the hosts that `context` has read so far. */
FpOutline *fp_outline_new (const FpReadContext *context);
void fp_outline_free (FpOutline *outline);

/* Returns their size in bytes. */
gsize fp_outline_add_folders (FpOutline *outline,
                              const FpInputFormat *format,
                              const GPtrArray *folders,
                              gboolean needs_end);

/* Corrects the clocks. `range` is from the first event to the last on the reference clock, with
 * `from` after `to` if nothing is timed. */
gboolean fp_outline_finish (FpOutline *outline,
                            const FpSyncOptions *options,
                            FpRange *range,
                            GError **error);

/* Makes the context's builders, one for each host, keep only the range in its options. */
void fp_outline_apply (const FpOutline *outline, FpReadContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpOutline, fp_outline_free)
