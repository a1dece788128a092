#include "paint/timeline/fp-time-graph-matches.h"

FpTimeMatches *
fp_time_matches_new (FpRecording *recording, const GRegex *regex, GCancellable *cancellable)
{
  const guint n_functions = fp_functions_get_count (recording->functions);
  const FpTimeMatches matches = { fp_recording_ref (recording), g_new0 (guint8, n_functions) };

  for (FpFunctionId id = 0; id < n_functions && !g_cancellable_is_cancelled (cancellable); id++)
    matches.of_function[id]
        = g_regex_match (regex, fp_functions_get (recording->functions, id)->name, 0, NULL);
  return g_memdup2 (&matches, sizeof matches);
}

void
fp_time_matches_free (FpTimeMatches *matches)
{
  fp_recording_unref (matches->recording);
  g_free (matches->of_function);
  g_free (matches);
}
