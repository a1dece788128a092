#include "base/fp-base.h"

G_DEFINE_QUARK (fp_error, fp_error)

gsize
fp_times_find_after (const FpTime *times, gsize n, FpTime time)
{
  gsize low = 0;
  while (low < n)
    {
      const gsize middle = low + (n - low) / 2;
      if (times[middle] <= time)
        low = middle + 1;
      else
        n = middle;
    }
  return low;
}
