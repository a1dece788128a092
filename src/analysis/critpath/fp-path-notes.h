/* What a reader of a path should know beside its contributors, in plain, translated words. */
#pragma once

#include "critpath/fp-path-summary.h"

typedef struct
{
  FpPortion portion;
  char *text;
  char *detail; /* who had the CPU, or which events would explain a wait */
} FpPathNote;

/* FpPathNotes on the largest preemptions, and on all that is unexplained or guessed. */
GArray *fp_path_summary_list_notes (const FpPathSummary *summary);

/* The words in machine formats: "no-wakeup", "loopback". */
const char *fp_gap_get_key (FpGap gap);
const char *fp_guess_get_key (FpGuess guess);
