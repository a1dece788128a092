/* The figures of one pair of hosts, before and after their clocks were corrected. */
#pragma once

#include "model/fp-sync.h"

#include <gtk/gtk.h>

/* Replaces what the grid holds. */
void fp_pair_statistics_fill (GtkGrid *grid, const FpSync *sync, const FpHostPair *pair);
