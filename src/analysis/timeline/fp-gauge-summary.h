/* The extremes of a quantity that a program reports, such as one of Chrome's counters. */
#pragma once

#include "model/fp-capture.h"

typedef struct
{
  const FpGauge *gauge;
  double least;
  double greatest;
  /* A binary tree of the greatest values, whose leaves are blocks from `n_blocks` on. */
  double *peaks;
  gsize n_blocks;
} FpGaugeSummary;

void fp_gauge_summary_init (FpGaugeSummary *summary, const FpGauge *gauge);
void fp_gauge_summary_clear (FpGaugeSummary *summary);

/* The greatest of the values from `first` to before `end`, in logarithmic time. */
double fp_gauge_summary_find_peak (const FpGaugeSummary *summary, gsize first, gsize end);

/* From 0 to 1, on a scale that holds every value, and zero. */
double fp_gauge_summary_get_level (const FpGaugeSummary *summary, double value);

char *fp_gauge_format (double value);
