#pragma once

#include <glib.h>

/* A C++ or Rust symbol as its source spells it, or NULL for any other name. */
char *fp_demangle (const char *symbol);
