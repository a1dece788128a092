#pragma once

#include "fp-fuzz.h"

/* Parses metadata and compiles every event class. */
void fp_fuzz_ctf_metadata (const guint8 *data, gsize size);
