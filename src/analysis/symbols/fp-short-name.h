#pragma once

#include <glib.h>

/* "std::vector<std::pair<int, int> >::size()" gives "std::vector<…>::size()". */
char *fp_shorten_templates (const char *name);
