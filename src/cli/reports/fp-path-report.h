/* A critical path as text or JSON. */
#pragma once

#include "cli/fp-invocation.h"
#include "critpath/fp-critical-path.h"

/* The path of the one thread that matches, over the chosen range. */
FpCriticalPath *
fp_invocation_find_path (const FpInvocation *call, const char *pattern, GError **error);

typedef struct
{
  FpCriticalPath *path;
  const FpCriticalPath *baseline; /* or NULL */
  gboolean normalize;
  gsize n_rows; /* at which text cuts each list */
} FpPathReport;

gboolean fp_report_path (const FpInvocation *call, const FpPathReport *what, GError **error);
