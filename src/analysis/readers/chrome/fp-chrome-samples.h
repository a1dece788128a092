/* Samples, whose stacks are nodes that the file may define later: the format's own `stackFrames`,
 * and the profiles that V8 embeds. */
#pragma once

#include "base/fp-json-tree.h"
#include "model/fp-builder.h"
#include "readers/chrome/fp-chrome-record.h"

typedef struct FpChromeSamples FpChromeSamples;

FpChromeSamples *fp_chrome_samples_new (FpBuilder *builder);
void fp_chrome_samples_free (FpChromeSamples *samples);

void fp_chrome_samples_add_stack_frame (FpChromeSamples *samples, const FpChromeRecord *record);

/* From the record's `sf` or `stack`. `pid` may be -1. */
void fp_chrome_samples_add (
    FpChromeSamples *samples, const FpChromeRecord *record, gint64 pid, gint64 tid, FpTime time);

/* The `data` of one of V8's events. `series` is the same for a Profile and its ProfileChunks, and
 * FP_NONE for a profile that is whole. */
void fp_chrome_samples_add_v8 (FpChromeSamples *samples,
                               guint32 series,
                               const FpJson *data,
                               gint64 pid,
                               gint64 tid,
                               FpTime time);

/* Gives them to the builder. Returns how many had no stack that the file defines. */
guint64 fp_chrome_samples_finish (FpChromeSamples *samples);
