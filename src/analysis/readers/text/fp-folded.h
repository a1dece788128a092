/* Folded stacks: lines of "outer;inner COUNT", or with two counts, before and after. */
#pragma once

#include "readers/fp-file-reader.h"

gboolean fp_folded_probe (const char *head, gsize length);
gboolean fp_folded_read (FpReadContext *context, FpInput *input, GError **error);
