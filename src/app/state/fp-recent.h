/* The traces that were opened last, each with what gave it its names. */
#pragma once

#include "app/state/fp-sources.h"

#define FP_RECENT_KEY "recent-traces"

typedef struct
{
  FpSources *sources; /* with at least one path; of the options to read, only the range is kept */
  gboolean is_missing;
} FpRecent;

/* FpRecents, newest first. None while the desktop's file history is turned off. */
GPtrArray *fp_recent_list (void);

void fp_recent_add (const FpLoadOptions *options);
void fp_recent_remove (const FpLoadOptions *options);

/* Sets `is_missing`, and drops the symbols that have gone. It may block: call it on a worker. */
void fp_recent_check (FpRecent *recent);
