/* What every x-y plot shares: the window onto its data, its axes, and the marks drawn between them.
 */
#pragma once

#include "paint/fp-label-cache.h"
#include "paint/fp-palette.h"

typedef struct
{
  double x;
  double y;
} FpPlotPoint;

/* The part of the data that is shown. y grows upwards. */
typedef struct
{
  FpPlotPoint low;
  FpPlotPoint high;
} FpPlotWindow;

typedef enum
{
  FP_AXIS_TIME,     /* nanoseconds */
  FP_AXIS_LOG_TIME, /* their decimal logarithm */
  FP_AXIS_SHARE,    /* from 0 to 1, on either side of zero */
} FpAxisKind;

/* A window, placed on the screen. */
typedef struct
{
  FpPlotWindow window;
  cairo_rectangle_t box; /* in pixels, inside the axes */
} FpPlotFrame;

typedef enum
{
  FP_MARK_DOT,
  FP_MARK_DIAMOND,
  FP_MARK_LINE,
  FP_MARK_DASHES,
  FP_MARK_AREA
} FpMark;

/* An entry of a legend. */
typedef struct
{
  const char *label;
  FpMark mark;
  FpColor color;
} FpPlotKey;

typedef struct
{
  const char *title;
  const char *x_title;
  FpAxisKind x_axis;
  FpAxisKind y_axis;
  const FpPlotKey *keys;
  gsize n_keys;
} FpPlotCaptions;

/* Leaves room in `area` for the captions. */
FpPlotFrame
fp_plot_frame_new (FpPlotWindow window, const cairo_rectangle_t *area, const FpLabelCache *labels);

/* Pixels far outside the box are brought nearer, since cairo's coordinates overflow. */
FpPlotPoint fp_plot_frame_to_pixel (const FpPlotFrame *frame, FpPlotPoint data);
FpPlotPoint fp_plot_frame_to_data (const FpPlotFrame *frame, FpPlotPoint pixel);

/* The window after zooming in by a factor for each axis, about a pixel that stays where it is. */
FpPlotWindow fp_plot_frame_zoom (const FpPlotFrame *frame, FpPlotPoint pixel, FpPlotPoint factors);

/* The window after the data was dragged by some pixels. */
FpPlotWindow fp_plot_frame_drag (const FpPlotFrame *frame, FpPlotPoint pixels);

/* The grid, and all that lies outside the box. */
void fp_plot_frame_paint (const FpPlotFrame *frame,
                          const FpPlotCaptions *captions,
                          const FpPalette *palette,
                          FpLabelCache *labels,
                          cairo_t *cr);

/* Adds a dot or a diamond to the path. One above or below the box becomes an arrowhead at its edge.
 */
void fp_plot_frame_add_mark (
    const FpPlotFrame *frame, cairo_t *cr, FpMark mark, FpPlotPoint data, double radius);

/* Adds the part of a segment that is in the window to the path. */
void
fp_plot_frame_add_segment (const FpPlotFrame *frame, cairo_t *cr, FpPlotPoint from, FpPlotPoint to);

/* Strokes the path as FP_MARK_LINE or FP_MARK_DASHES. */
void fp_plot_stroke (cairo_t *cr, FpMark mark, double width);

/* One line, centred on `centre`. */
void fp_plot_draw_centred (
    FpLabelCache *labels, cairo_t *cr, const char *text, FpPlotPoint centre, double max_width);

#define FP_PLOT_AREA_ALPHA 0.18
