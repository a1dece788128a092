/* What each stack did in a stretch of a lane. Long lanes are cut into blocks. The sums of
 * those in a range stay with the recording, so a later range reads the steps only at its two ends.
 */
#pragma once

#include "model/fp-recording.h"

typedef struct
{
  FpStackId stack;
  guint32 n_entries;
  gint64 time; /* as the innermost stack, on the reference clock */
} FpStackSum;

/* A stack may come in several calls, and several times in one. */
typedef void (*FpStackSumsFunc) (const FpStackSum *sums, gsize n_sums, gpointer user_data);

/* For the steps from `first` to before `end`, each of which lasts until the next. The lane must
 * have a step at `end`. */
void fp_sum_stacks (const FpRecording *recording,
                    const FpHost *host,
                    const FpLane *lane,
                    gsize first,
                    gsize end,
                    FpStackSumsFunc func,
                    gpointer user_data,
                    GCancellable *cancellable);
