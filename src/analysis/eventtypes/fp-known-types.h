/* The event types that Flamepath knows by name. */
#pragma once

#include "model/fp-recording.h"

/* Translated, or NULL. */
const char *fp_known_types_get_long_name (const char *real_name);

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
