/* The user's language and way of writing numbers. */
#pragma once

#include <glib.h>

/* Adopts the environment's locale, and finds the translations. Call it before any thread starts. */
void fp_locale_init (void);

/* From here on, sentences are in English and numbers as in C. Call it before any thread starts. */
void fp_locale_make_neutral (void);

gboolean fp_locale_has_decimal_comma (void);

/* Respells the number in what a person typed as fp_parse_decimal() wants it: "−1 500,25 ms" gives
 * "-1500.25ms". A point is understood everywhere, but where it also groups digits, "1.500" could
 * be either number and gives NULL. */
char *fp_locale_respell_number (const char *typed);
