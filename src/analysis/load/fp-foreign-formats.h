/* Formats that Flamepath knows by sight, but does not read. */
#pragma once

#include "base/fp-input.h"

/* Before the first read. Fails for one of them, with its name and a way to convert it. */
gboolean fp_foreign_formats_check (const FpInput *input, GError **error);
