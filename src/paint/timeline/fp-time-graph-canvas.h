/* What a time graph is drawn on. For the screen it sets pixels itself, as cairo needs several
 * display frames for tens of thousands of boxes. */
#pragma once

#include "paint/fp-state-look.h"
#include "paint/timeline/fp-time-graph-scene.h"

/* At -O2, GCC vectorises only a loop that leaves no remainder. */
#define FP_TIME_CHUNK 16
#define FP_TIME_WHOLE_CHUNKS(n) (((n) + FP_TIME_CHUNK - 1) & -FP_TIME_CHUNK)

typedef struct
{
  const FpTimeScene *scene;
  cairo_t *cr;
  guint32 *pixels; /* those of the target of `cr`, or NULL to draw shapes */
  int scale;
} FpTimeCanvas;

void fp_time_canvas_fill (
    const FpTimeCanvas *canvas, int x, int y, int width, int height, FpColor color);

/* Gives each column of the plot its colour. Those that equal `below`, which may be NULL, have it
 * already. */
void fp_time_canvas_fill_columns (
    const FpTimeCanvas *canvas, const FpColor *colors, const FpColor *below, int y, int height);

/* Returns the width drawn. */
double fp_time_canvas_write (const FpTimeCanvas *canvas,
                             const char *text,
                             double x,
                             double middle,
                             double max_width,
                             FpColor color);

/* The mark of an instant. */
void fp_time_canvas_draw_diamond (const FpTimeCanvas *canvas, int x, int middle);

/* The mark of a guess on a critical path: a dotted line. */
void fp_time_canvas_draw_dots (const FpTimeCanvas *canvas, int left, int right, int top);

/* The mark of a message or a flow, in the current colour and line width. */
#define FP_TIME_ARROW_HEAD 7
void fp_time_canvas_draw_arrow (const FpTimeCanvas *canvas,
                                const double x[2],
                                const double y[2],
                                double head);
FpColor fp_time_get_arrow_color (const FpPalette *palette);

/* The mark of lost events. */
void fp_time_canvas_draw_hatching (const FpTimeCanvas *canvas, const cairo_rectangle_int_t *box);

FpColor fp_time_get_loss_color (const FpPalette *palette, double strength);

/* Cuts a state's pattern into its bar. */
void fp_time_canvas_draw_gaps (
    const FpTimeCanvas *canvas, FpState state, int left, int right, int bottom);
