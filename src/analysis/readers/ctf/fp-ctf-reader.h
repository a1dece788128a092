/* Reads the Common Trace Format, as LTTng and perf write it. */
#pragma once

#include "readers/fp-read-context.h"

/* Appends to `folders` (of char *) each CTF trace at or below `path`, which may also be a trace's
 * `metadata` file. Finding none is no error. */
gboolean
fp_ctf_find_traces (FpReadContext *context, const char *path, GPtrArray *folders, GError **error);

/* Reads the traces together, so that those of one host make one timeline. A trace or stream that
 * cannot be read gives a warning; it is an error only if nothing could be. */
gboolean fp_ctf_read (FpReadContext *context, const GPtrArray *folders, GError **error);
