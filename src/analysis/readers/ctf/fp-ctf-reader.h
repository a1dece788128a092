/* Reads the Common Trace Format, as LTTng and perf write it. */
#pragma once

#include "readers/fp-input-format.h"

extern const FpInputFormat fp_ctf_format;

/* Appends to `folders` (of char *) each CTF trace at or below `path`, which may also be a trace's
 * `metadata` file. Finding none is no error. */
gboolean
fp_ctf_find_traces (FpReadContext *context, const char *path, GPtrArray *folders, GError **error);
