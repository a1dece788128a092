/* The functions that a search finds, whose calls a time graph colours. Immutable; make it on a
 * worker thread. */
#pragma once

#include "model/fp-recording.h"

typedef struct
{
  FpRecording *recording;
  guint8 *of_function;
} FpTimeMatches;

FpTimeMatches *
fp_time_matches_new (FpRecording *recording, const GRegex *regex, GCancellable *cancellable);
void fp_time_matches_free (FpTimeMatches *matches);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpTimeMatches, fp_time_matches_free)
