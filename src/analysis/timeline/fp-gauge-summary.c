#include "timeline/fp-gauge-summary.h"

#include "base/fp-text.h"

#include <math.h>

#define BLOCK 16

void
fp_gauge_summary_init (FpGaugeSummary *summary, const FpGauge *gauge)
{
  const gsize n_blocks = (gauge->values.len + BLOCK - 1) / BLOCK;
  double *peaks = g_new0 (double, 2 * n_blocks);

  *summary = (FpGaugeSummary){ gauge, INFINITY, -INFINITY, peaks, n_blocks };
  for (gsize i = 0; i < gauge->values.len; i++)
    {
      const double value = gauge->values.data[i];
      double *peak = &peaks[n_blocks + i / BLOCK];

      *peak = i % BLOCK == 0 ? value : fmax (*peak, value);
      summary->least = fmin (summary->least, value);
      summary->greatest = fmax (summary->greatest, value);
    }
  for (gsize node = n_blocks; node-- > 1;)
    peaks[node] = fmax (peaks[2 * node], peaks[2 * node + 1]);
}

void
fp_gauge_summary_clear (FpGaugeSummary *summary)
{
  g_clear_pointer (&summary->peaks, g_free);
}

double
fp_gauge_summary_find_peak (const FpGaugeSummary *summary, gsize first, gsize end)
{
  const double *values = summary->gauge->values.data;
  double peak = -INFINITY;

  while (first < end && first % BLOCK != 0)
    peak = fmax (peak, values[first++]);
  while (first < end && end % BLOCK != 0)
    peak = fmax (peak, values[--end]);
  for (gsize low = summary->n_blocks + first / BLOCK, high = summary->n_blocks + end / BLOCK;
       low < high; low /= 2, high /= 2)
    {
      if (low % 2 == 1)
        peak = fmax (peak, summary->peaks[low++]);
      if (high % 2 == 1)
        peak = fmax (peak, summary->peaks[--high]);
    }
  return peak;
}

double
fp_gauge_summary_get_level (const FpGaugeSummary *summary, double value)
{
  const double low = fmin (summary->least, 0);
  const double level = (value - low) / (fmax (summary->greatest, 0) - low);

  return level > 0 ? fmin (level, 1) : 0;
}

char *
fp_gauge_format (double value)
{
  return value == floor (value) && fabs (value) < 0x1p53 ? fp_format_count ((gint64)value)
                                                         : g_strdup_printf ("%'.7g", value);
}
