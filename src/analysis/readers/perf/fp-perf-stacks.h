/* Turns the frame lines of perf's samples into stacks. Nearly all of a file is such lines, and
 * nearly all of them have come before, so they are looked up whole instead of parsed. */
#pragma once

#include "readers/perf/fp-perf-orphans.h"

typedef struct FpPerfStacks FpPerfStacks;

FpPerfStacks *fp_perf_stacks_new (FpBuilder *builder, FpPerfOrphans *orphans);
void fp_perf_stacks_free (FpPerfStacks *self);

/* Adds the next frame outwards, if `line` is one that fp_perf_stacks_add() has been given. */
gboolean fp_perf_stacks_add_known (FpPerfStacks *self, FpSlice line);

/* `line` is the text of `frame`, or empty if it is not to be remembered. */
void fp_perf_stacks_add (FpPerfStacks *self,
                         const FpPerfFrame *frame,
                         guint64 offset_in_file,
                         FpSlice line);

/* The stack of a sample with no call chain. `offset` is that of the frame in its binary's file. */
FpStackId fp_perf_stacks_get_single (FpPerfStacks *self, const FpPerfFrame *frame, guint64 offset);

/* The stack of the frames added since the last call. */
FpStackId fp_perf_stacks_take (FpPerfStacks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPerfStacks, fp_perf_stacks_free)
