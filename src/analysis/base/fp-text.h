/* Text for people. Numbers follow the locale, so none of them belongs in a machine format. */
#pragma once

#include "base/fp-base.h"

/* Valid UTF-8 with a visible symbol for each control character, and so safe on a terminal, in XML
 * and on one line. A negative `length` means up to the NUL. */
char *fp_text_sanitize (const char *text, gssize length);

/* Three or four significant digits and a unit: "812 ns", "1.48 s". */
char *fp_format_duration (double nanoseconds);

/* With thousands separators. */
char *fp_format_count (gint64 count);

/* 0.283 gives "28.3%". */
char *fp_format_share (double fraction);

/* "12 (3.0%)", or "0". */
char *fp_format_part (guint64 part, gsize whole);

/* Appends a sanitised sentence to a list of warnings, which owns its strings. */
void fp_warnings_add_valist (GPtrArray *warnings, const char *format, va_list args)
    G_GNUC_PRINTF (2, 0);
