/* Gives each derived type of a set its meaning. */
#pragma once

#include "eventtypes/fp-event-types.h"

/* Fills in what follows `status` in each FpEventType of `types`. `by_name` holds those that
 * formulas can name. */
void fp_flatten_types (const FpRecording *recording, GPtrArray *types, GHashTable *by_name);
