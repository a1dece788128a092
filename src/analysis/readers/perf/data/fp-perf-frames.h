/* Turns chains of named places into the builder's stacks, and accounts for the incomplete ones. */
#pragma once

#include "readers/perf/data/fp-perf-chains.h"

/* The root of the stacks whose outer frames are not known. */
#define FP_INCOMPLETE_STACK "[incomplete stack]"

typedef struct FpPerfFrames FpPerfFrames;

/* All must outlast the result. */
FpPerfFrames *
fp_perf_frames_new (FpBuilder *builder, FpPerfGenerated *generated, FpPerfKernel *kernel);
void fp_perf_frames_free (FpPerfFrames *self);

/* What a stack that ends so starts from. `outermost` may be NULL. It counts as one more sample. */
FpStackId
fp_perf_frames_begin (FpPerfFrames *self, FpPerfStackEnd end, const FpPerfPlace *outermost);

/* `places` are innermost first. Call it in order of time. */
FpStackId fp_perf_frames_push (FpPerfFrames *self,
                               FpStackId stack,
                               const FpPerfPlace *const *places,
                               gsize length,
                               FpTime time);

/* Tells the share of incomplete stacks, and the remedy for most of them. */
void fp_perf_frames_warn (const FpPerfFrames *self);
