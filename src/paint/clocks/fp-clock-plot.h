/* The plots of one pair of hosts. Every function's cost follows the pixels: of more messages than
 * the plot has room for, it takes evenly spaced ones, and the hulls. */
#pragma once

#include "model/fp-recording.h"
#include "paint/fp-plot-frame.h"

typedef enum
{
  FP_CLOCK_PLOT_MESSAGES, /* clock against clock, less the middle line */
  FP_CLOCK_PLOT_ACCURACY, /* the bounds and the broadcasts' delays, over time */
  FP_CLOCK_PLOT_TRANSITS, /* histograms */
} FpClockPlotKind;

#define FP_N_CLOCK_PLOTS (FP_CLOCK_PLOT_TRANSITS + 1)

/* It borrows the recording. Over time, x is nanoseconds from the recording's start. */
typedef struct
{
  const FpRecording *recording;
  const FpHostPair *pair;
  FpClockPlotKind kind;
  FpPlotWindow window; /* set it to zoom or pan */
} FpClockPlot;

/* With the window that shows it best. */
FpClockPlot
fp_clock_plot_new (const FpRecording *recording, const FpHostPair *pair, FpClockPlotKind kind);

/* Such a plot is painted as a line that says so. */
gboolean fp_clock_plot_is_empty (const FpHostPair *pair, FpClockPlotKind kind);

/* Translated. */
const char *fp_clock_plot_kind_get_label (FpClockPlotKind kind);

/* Its frame is fp_plot_frame_new (plot->window, area, labels). It paints no background. */
void fp_clock_plot_paint (const FpClockPlot *plot,
                          const FpPalette *palette,
                          FpLabelCache *labels,
                          cairo_t *cr,
                          const cairo_rectangle_t *area);

typedef struct
{
  char *text;               /* plain and translated, for a tooltip. The caller frees it */
  FpPlotPoint pixel;        /* of what was hit */
  const FpMessage *message; /* or NULL */
} FpClockPlotHit;

gboolean fp_clock_plot_hit (const FpClockPlot *plot,
                            const FpPlotFrame *frame,
                            FpPlotPoint pixel,
                            FpClockPlotHit *hit);
