/* The kinds of value that several options take. Each error says what to type instead. */
#pragma once

#include "model/fp-recording.h"

/* The index of `word` among the NULL-terminated `choices` of `option`, or -1 with an error. A NULL
 * word gives `fallback`. */
int fp_parse_choice (
    const char *option, const char *word, const char *const *choices, int fallback, GError **error);

gboolean fp_check_picture_width (int width, GError **error);

/* "+1.5s" counts from `start`. A NULL text leaves `time` as it is. */
gboolean fp_parse_time_option (
    const char *option, const char *text, FpTime start, FpTime *time, GError **error);

/* The values of --from and --to, either of which may be NULL. */
gboolean fp_parse_range_options (
    const char *from, const char *to, FpTime start, FpRange *range, GError **error);
