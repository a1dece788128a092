#pragma once

#include <glib.h>

/* What a user's search of names means. Case matters only if `text` has a capital letter. */
GRegex *fp_search_compile (const char *text, gboolean is_regex, GError **error);
