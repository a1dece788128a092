/* Joins small contributors. */
#pragma once

#include "critpath/fp-contributors.h"

/* Replaces the rows that are too small to stand alone by fewer and larger ones. */
void
fp_contributors_group (FpContributors *rows, const FpCriticalPath *path, GCancellable *cancellable);

/* Where no row has half of the path, but those of the first row's thread and state do: their sum,
 * under their common caller. Otherwise its time is 0. The rows are heaviest first. */
FpContributor fp_contributors_sum_lead (const FpContributors *rows, const FpCriticalPath *path);
