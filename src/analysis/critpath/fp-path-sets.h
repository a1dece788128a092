/* A critical path's time, split in three ways. */
#pragma once

#include "critpath/fp-critical-path.h"

typedef enum
{
  FP_SET_BY_THREAD,  /* threads, and under each its time not running */
  FP_SET_BY_STATUS,  /* states, and under each its threads; the path's own running stands alone */
  FP_SET_BY_PROCESS, /* process names, and under each its time not running */
} FpSetKind;

#define FP_N_SETS (FP_SET_BY_PROCESS + 1)

typedef struct
{
  const char *name;  /* for machine formats */
  const char *label; /* translated */
  gint64 time;
  guint32 n_children; /* they follow it */
  FpState state;      /* FP_STATE_USER for a row that is not of one state */
  gsize longest;      /* the index of its longest span */
} FpSetRow;

/* Trees of two levels, depth first and heaviest first. The top rows add up to the path's length.
 * The strings belong to the recording. */
typedef struct
{
  FP_COLUMN (FpSetRow) rows;
} FpPathSet;

/* Fills FP_N_SETS sets. */
void fp_path_sets_init (FpPathSet *sets, const FpCriticalPath *path);
void fp_path_set_clear (FpPathSet *set);
