/* How far a job has come. Workers write it and any thread polls it. A zeroed one is at its start,
 * and every function accepts NULL. */
#pragma once

#include <glib.h>

typedef struct
{
  gsize total;
  gsize done;
} FpProgress;

void fp_progress_add_work (FpProgress *progress, gsize amount);
void fp_progress_advance (FpProgress *progress, gsize amount);
double fp_progress_get_fraction (const FpProgress *progress);
