/* How a critical path differs from a baseline's. Threads are matched by name, as ids change. */
#pragma once

#include "critpath/fp-path-summary.h"

typedef struct
{
  char *name;  /* for machine formats */
  char *label; /* translated */
  gint64 before;
  gint64 after;
} FpPathChange;

/* Arrays of FpPathChange, the largest change first. On each side, each adds up to that path. */
typedef struct
{
  GArray *contributors; /* by frames, thread name and state */
  GArray *sets[FP_N_SETS];
} FpPathChanges;

/* With `normalize`, the baseline is scaled to the other path's length, to the nearest nanosecond.
 */
FpPathChanges fp_path_changes_find (const FpCriticalPath *before,
                                    const FpCriticalPath *after,
                                    gboolean normalize);
void fp_path_changes_clear (FpPathChanges *changes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpPathChanges, fp_path_changes_clear)
