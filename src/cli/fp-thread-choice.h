/* From the ids and names that the user typed to a recording's threads. */
#pragma once

#include "model/fp-recording.h"

/* The one thread that matches, or FP_NONE with an error that lists them. */
FpThreadId
fp_choose_thread (const FpRecording *recording, FpRange range, const char *pattern, GError **error);

/* The FpThreadIds of all that match. An unknown id is a warning, and an unknown name an error. */
GArray *fp_choose_threads (const FpRecording *recording, GStrv patterns, GError **error);
