/* A critical path as text or JSON. */
#pragma once

#include "cli/fp-invocation.h"
#include "critpath/fp-critical-path.h"

/* The path of the one thread that matches, over the chosen range. */
FpCriticalPath *
fp_invocation_find_path (const FpInvocation *call, const char *pattern, GError **error);

/* Text cuts each list at `n_rows`. */
gboolean
fp_report_path (const FpInvocation *call, FpCriticalPath *path, gsize n_rows, GError **error);
