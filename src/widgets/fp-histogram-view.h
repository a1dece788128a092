/* A histogram of durations. A click or the arrow keys choose a bin, and Escape chooses none; it
 * then emits "chosen". */
#pragma once

#include "calltree/fp-durations.h"

#include <gtk/gtk.h>

#define FP_TYPE_HISTOGRAM_VIEW (fp_histogram_view_get_type ())
G_DECLARE_FINAL_TYPE (FpHistogramView, fp_histogram_view, FP, HISTOGRAM_VIEW, GtkWidget)

/* Copies it, and chooses no bin. */
void fp_histogram_view_set (FpHistogramView *self, const FpDurationBins *histogram);

/* The durations of the chosen bin, or FP_RANGE_ALL. */
FpRange fp_histogram_view_get_durations (FpHistogramView *self);

/* "12 calls of 1.2 ms to 1.5 ms", for the chosen bin or for all. */
char *fp_histogram_view_describe (FpHistogramView *self);
