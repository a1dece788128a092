/* The walk that finds a critical path. */
#pragma once

#include "critpath/fp-critical-path.h"

/* Fills the spans and causes of a path that has its recording, thread and range. They come last
 * first, and stop short if it is cancelled. */
void fp_path_walk (FpCriticalPath *path, GCancellable *cancellable);
