/* Decimal numbers as exact integers, in no locale. */
#pragma once

#include <glib.h>

/* Reads a number such as "-1.25" or "6e-2" from the start of [text, end), and gives it times
 * 10^scale, rounded to the nearest. Returns where it stopped; NULL if there is no number, or if it
 * does not fit. */
const char *fp_parse_decimal (const char *text, const char *end, int scale, gint64 *value);

/* The same for a number with no sign, at the least scale that keeps it: it is digits / 10^scale.
 * Digits that do not fit are dropped. */
const char *fp_parse_unscaled (const char *text, const char *end, guint64 *digits, int *scale);

/* "1.5s", "20ms", "-3us", "250ns" or "250". */
gboolean fp_parse_duration (const char *text, gint64 *nanoseconds);
