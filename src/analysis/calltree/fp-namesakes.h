/* What stands in a baseline for a thread, a function or a binary of the recording in hand. */
#pragma once

#include "model/fp-recording.h"

/* Whether the recording brings its own baseline, as the type FP_TYPE_BASELINE beside the samples.
 */
gboolean fp_recording_has_own_baseline (const FpRecording *recording);

/* The name of the baseline's event type that stands against the one called `name`. A recording's
 * own baseline stands only against its samples, and gives NULL for the rest. */
const char *fp_find_namesake_type (const char *name, gboolean is_own_baseline);

/* The baseline's FpThreadIds that have the name of one of `threads`; in the same recording, just
 * those. NULL, which means all threads, gives NULL, and so does a list of all. */
GArray *fp_find_namesake_threads (const FpRecording *baseline,
                                  const FpRecording *recording,
                                  const GArray *threads);

/* Among several of one name, the nth stands for the nth, or else the last. FP_NONE if none has it.
 */
FpThreadId fp_find_namesake_thread (const FpRecording *baseline,
                                    const FpRecording *recording,
                                    FpThreadId thread);

/* A function of that name, in a binary of the same file name if there is one; or FP_NONE. */
FpFunctionId fp_find_namesake_function (const FpRecording *baseline, const FpFunction *function);

/* An FpFunction.binary with the same file name, or NULL. */
const char *fp_find_namesake_binary (const FpRecording *baseline, const char *binary);
