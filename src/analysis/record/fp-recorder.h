/* What to record, and the tracers that can. */
#pragma once

#include "base/fp-base.h"

typedef struct
{
  char *folder;    /* absolute */
  GStrv program;   /* or NULL for what is already running */
  int pid;         /* or 0 */
  gint64 duration; /* nanoseconds; 0 until the program ends or the user interrupts */
  gboolean with_kernel;
  const char *call_graph;
  gboolean is_dry_run;
} FpRecordRequest;

/* Each adds to `binaries` (of char *) the files that the recording needs for its names. */
gboolean fp_record_with_lttng (const FpRecordRequest *request, GPtrArray *binaries, GError **error);
gboolean fp_record_with_perf (const FpRecordRequest *request, GPtrArray *binaries, GError **error);
