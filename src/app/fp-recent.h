/* The traces that were opened last, each with what gave it its names. */
#pragma once

#include "readers/fp-load.h"

#define FP_RECENT_KEY "recent-traces"

/* No list is NULL, and there is at least one path. */
typedef struct
{
  GStrv paths;
  GStrv sysroots;
  GStrv symbol_files;
  FpReadOptions read; /* only its range is kept */
  gboolean is_missing;
} FpRecent;

/* FpRecents, newest first. None while the desktop's file history is turned off. */
GPtrArray *fp_recent_list (void);

void fp_recent_add (const FpLoadOptions *options);
void fp_recent_remove (const char *const *paths);

/* Sets `is_missing`, and drops the symbols that have gone. It may block: call it on a worker. */
void fp_recent_check (FpRecent *recent);
