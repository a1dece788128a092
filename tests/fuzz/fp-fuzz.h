#pragma once

#include <glib.h>

/* Each target defines it, under the name that libFuzzer calls. */
int LLVMFuzzerTestOneInput (const guint8 *data,
                            gsize size); // NOLINT(readability-identifier-naming)
