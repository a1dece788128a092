/* Samples, whose stacks are nodes that the file may define later: the format's own `stackFrames`,
 * and the profiles that V8 embeds. */
#pragma once

#include "model/fp-builder.h"
#include "readers/chrome/fp-chrome-parser.h"

#include <yajl/yajl_tree.h>

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (yajl_val, yajl_tree_free, NULL)

typedef struct FpChromeSamples FpChromeSamples;

FpChromeSamples *fp_chrome_samples_new (FpBuilder *builder);
void fp_chrome_samples_free (FpChromeSamples *samples);

void fp_chrome_samples_add_stack_frame (FpChromeSamples *samples, const FpChromeRecord *record);

/* From the record's `sf` or `stack`. `pid` may be -1. */
void fp_chrome_samples_add (
    FpChromeSamples *samples, const FpChromeRecord *record, gint64 pid, gint64 tid, FpTime time);

/* The `args` of a Profile or ProfileChunk event. `profile` tells one profile from another. */
void fp_chrome_samples_add_v8 (
    FpChromeSamples *samples, guint32 profile, yajl_val args, gint64 pid, gint64 tid, FpTime time);

/* Gives them to the builder. Returns how many had no stack that the file defines. */
guint64 fp_chrome_samples_finish (FpChromeSamples *samples);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpChromeSamples, fp_chrome_samples_free)
