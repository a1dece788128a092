#pragma once

#include <glib.h>

/* A C++ or Rust symbol as its source spells it, or NULL for any other name. */
char *fp_demangle (const char *symbol);

/* The same without its parameters, as perf prints it. */
char *fp_demangle_briefly (const char *symbol);
