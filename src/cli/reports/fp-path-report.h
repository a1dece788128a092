/* A critical path as text or JSON. */
#pragma once

#include "cli/reports/fp-destination.h"
#include "critpath/fp-critical-path.h"

typedef struct
{
  FpCriticalPath *path;
  const FpCriticalPath *baseline; /* or NULL */
  gboolean normalize;
  gsize n_rows; /* at which text cuts each list */
} FpPathReport;

gboolean fp_report_path (const FpDestination *output, const FpPathReport *what, GError **error);
