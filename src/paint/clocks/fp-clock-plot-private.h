/* What the fp-clock-plot*.c files share. */
#pragma once

#include "paint/clocks/fp-clock-plot.h"

typedef struct
{
  const FpClockPlot *plot;
  FpPlotFrame frame;
  const FpPalette *palette;
  FpLabelCache *labels;
  cairo_t *cr;
} FpClockCanvas;

static inline const char *
fp_clock_plot_get_name (const FpClockPlot *plot, guint side)
{
  return plot->recording->sync->hosts.data[plot->pair->hosts[side]].name;
}

/* fp-clock-plot.c */
FpColor fp_clock_plot_get_color (const FpPalette *palette, guint sender);
char *fp_clock_plot_format_direction (const FpClockPlot *plot, guint sender);
void fp_clock_canvas_clip (const FpClockCanvas *canvas);

/* fp-clock-plot-time.c */
FpPlotWindow fp_time_plot_fit (const FpClockPlot *plot);
void fp_time_plot_paint_messages (const FpClockCanvas *canvas);
void fp_time_plot_paint_accuracy (const FpClockCanvas *canvas);
gboolean fp_time_plot_hit (const FpClockPlot *plot,
                           const FpPlotFrame *frame,
                           FpPlotPoint pixel,
                           FpClockPlotHit *hit);

/* fp-clock-plot-transits.c */
FpPlotWindow fp_transit_plot_fit (const FpClockPlot *plot);
void fp_transit_plot_paint (const FpClockCanvas *canvas);
gboolean fp_transit_plot_hit (const FpClockPlot *plot,
                              const FpPlotFrame *frame,
                              FpPlotPoint pixel,
                              FpClockPlotHit *hit);
