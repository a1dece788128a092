/* Joins small contributors. */
#pragma once

#include "critpath/fp-contributors.h"

/* Replaces the rows that are too small to stand alone at that scope by fewer and larger ones. */
void fp_contributors_group (FpContributors *rows, const FpCriticalPath *path, FpScope scope);
