#pragma once

#include <glib.h>

typedef void (*FpParallelFunc) (gsize item, gpointer user_data);

/* Calls `func` once for each item below `n_items`, on all cores, and waits for the last. */
void fp_parallel_for (gsize n_items, FpParallelFunc func, gpointer user_data);
