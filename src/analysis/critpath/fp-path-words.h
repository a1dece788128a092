/* A path's summary in plain, translated words. */
#pragma once

#include "critpath/fp-path-summary.h"

/* "28% in back_off (stage-b), waiting on a timer". */
char *fp_contributor_describe (const FpContributor *contributor, const FpCriticalPath *path);

/* What else a reader of the path should know. */
typedef struct
{
  FpPortion portion;
  FpState state;
  char *text;
  char *detail; /* who had the CPU, or which events would explain a wait */
} FpPathNote;

/* FpPathNotes on the largest preemptions, and on all that is unexplained. */
GArray *fp_path_summary_list_notes (const FpPathSummary *summary);

/* The word in machine formats: "no-wakeup". */
const char *fp_gap_get_key (FpGap gap);
