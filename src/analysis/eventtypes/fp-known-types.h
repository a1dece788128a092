/* The event types that Flamepath knows by name. */
#pragma once

#include "model/fp-recording.h"

/* Starts the long name of a type that counts the samples of one of perf's events. */
#define FP_SAMPLES_OF "Samples of "

/* A regular expression for what perf calls the counters of one kind of core. */
#define FP_CORE_KIND_PATTERN "cpu_(?:core|atom|lowpower)|(?:armv\\d|apple)_\\w+?"

/* What to call a real type, in the user's language. */
char *fp_known_types_describe (const FpRecording *recording, guint32 type);

/* The English for a known derived type's long name. Any other text is given back. */
const char *fp_known_types_untranslate (const char *long_name);

/* A type that is not `is_offered` would only repeat another, but formulas may use it. */
typedef void (*FpKnownTypeFunc) (const char *name,
                                 const char *long_name,
                                 const char *formula,
                                 gboolean is_offered,
                                 gpointer user_data);

/* Calls `func` for each derived type that means something in the recording. */
void
fp_known_types_foreach (const FpRecording *recording, FpKnownTypeFunc func, gpointer user_data);

/* Whether a known type's formula is whole without that name. */
gboolean fp_known_types_is_optional (const char *name);
