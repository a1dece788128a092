#include "base/fp-progress.h"

void
fp_progress_add_work (FpProgress *progress, gsize amount)
{
  if (progress != NULL)
    g_atomic_pointer_add (&progress->total, amount);
}

void
fp_progress_advance (FpProgress *progress, gsize amount)
{
  if (progress != NULL)
    g_atomic_pointer_add (&progress->done, amount);
}

double
fp_progress_get_fraction (const FpProgress *progress)
{
  if (progress == NULL)
    return 0;

  const gsize total = __atomic_load_n (&progress->total, __ATOMIC_RELAXED);
  const gsize done = __atomic_load_n (&progress->done, __ATOMIC_RELAXED);
  return total > 0 ? (double)MIN (done, total) / (double)total : 0;
}
