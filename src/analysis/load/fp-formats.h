/* The table of formats, and reading a file in whichever it has. */
#pragma once

#include "readers/fp-input-format.h"

/* NULL-terminated. */
extern const FpInputFormat *const fp_formats[];

/* Before the first read. The format whose probe is surest, or NULL. */
const FpInputFormat *fp_formats_detect (const FpInput *input, FpConfidence *confidence);

gboolean fp_formats_read_file (FpReadContext *context, const char *path, GError **error);
