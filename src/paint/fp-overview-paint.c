#include "paint/fp-overview-paint.h"

#include "paint/fp-time-graph-axis.h"

#include <math.h>

#define MARGIN 6.0
#define BAR_PITCH 4.0
#define MIN_BAR_HEIGHT 2.0
#define LOSS_HEIGHT 4.0
#define GRIP_WIDTH 6.0
#define GRIP_HEIGHT 18.0

static double
get_plot_width (const FpOverviewScene *scene)
{
  return MAX (scene->width - 2 * MARGIN, 1);
}

static double
get_length (const FpOverviewScene *scene)
{
  return MAX (scene->activity->range.to - scene->activity->range.from, 1);
}

double
fp_overview_scene_get_x (const FpOverviewScene *scene, FpTime time)
{
  const FpRange whole = scene->activity->range;

  return MARGIN
         + (CLAMP (time, whole.from, whole.to) - whole.from) / get_length (scene)
               * get_plot_width (scene);
}

FpTime
fp_overview_scene_get_time (const FpOverviewScene *scene, double x)
{
  const double fraction = (x - MARGIN) / get_plot_width (scene);

  if (fraction >= 1)
    return scene->activity->range.to;
  return scene->activity->range.from + llround (MAX (fraction, 0) * get_length (scene));
}

static void
paint_ruler (const FpOverviewScene *scene, cairo_t *cr, PangoLayout *text, double top)
{
  const double scale = get_plot_width (scene) / get_length (scene);
  const double step = (double)fp_ruler_round_step (6 * (scene->height - top) / scale);

  for (int i = 0; i * step <= get_length (scene); i++)
    {
      const double x = floor (MARGIN + i * step * scale);
      g_autofree char *label
          = i > 0 ? fp_ruler_format (i * (gint64)step, (gint64)get_length (scene), (gint64)step)
                  : g_strdup ("0");
      int width;

      fp_set_source_color (cr, scene->palette->grid, 1);
      cairo_rectangle (cr, x, 0, 1, scene->height - 4);
      cairo_fill (cr);
      pango_layout_set_text (text, label, -1);
      pango_layout_get_pixel_size (text, &width, NULL);
      if (x + 4 + width > scene->width)
        continue;
      fp_set_source_color (cr, scene->palette->dim_text, 1);
      cairo_move_to (cr, x + 4, top + 2);
      pango_cairo_show_layout (cr, text);
    }
  fp_set_source_color (cr, scene->palette->grid, 1);
  cairo_rectangle (cr, MARGIN, top, get_plot_width (scene), 1);
  cairo_fill (cr);
}

/* The mean of the bins under one of `n_bars` bars. Bins that two bars share are split. */
static double
measure_bar (const FpActivity *activity, guint bar, guint n_bars)
{
  const double from = (double)bar * FP_ACTIVITY_N_BINS / n_bars;
  const double to = (bar + 1.0) * FP_ACTIVITY_N_BINS / n_bars;
  double sum = 0;

  for (guint bin = from; bin < to; bin++)
    sum += activity->bins[bin] * (MIN (bin + 1, to) - MAX (bin, from));
  return sum / (to - from);
}

static void
trace_bars (const FpOverviewScene *scene, cairo_t *cr, double bottom)
{
  const guint n_bars = MAX (get_plot_width (scene) / BAR_PITCH, 1);
  const double room = bottom - LOSS_HEIGHT - 2;
  g_autofree double *values = g_new (double, n_bars);
  double peak = 0;

  for (guint i = 0; i < n_bars; i++)
    {
      values[i] = measure_bar (scene->activity, i, n_bars);
      peak = MAX (peak, values[i]);
    }
  for (guint i = 0; i < n_bars; i++)
    if (values[i] > 0)
      {
        const double left = round (MARGIN + i * get_plot_width (scene) / n_bars);
        const double right = round (MARGIN + (i + 1) * get_plot_width (scene) / n_bars);
        const double height = MAX (round (values[i] / peak * room), MIN_BAR_HEIGHT);
        cairo_rectangle (cr, left, bottom - height, right - left - 1, height);
      }
}

static void
paint_losses (const FpOverviewScene *scene, cairo_t *cr)
{
  const double bin_width = get_plot_width (scene) / FP_ACTIVITY_N_BINS;

  for (guint bin = 0; bin < FP_ACTIVITY_N_BINS; bin++)
    if (scene->activity->lost[bin])
      cairo_rectangle (cr, floor (MARGIN + bin * bin_width), 0, ceil (bin_width) + 1, LOSS_HEIGHT);
  fp_set_source_color (cr, scene->palette->loss, 1);
  cairo_fill (cr);
}

static void
paint_selection (const FpOverviewScene *scene, cairo_t *cr, double bottom)
{
  const double edges[] = { round (fp_overview_scene_get_x (scene, scene->selection.from)),
                           round (fp_overview_scene_get_x (scene, scene->selection.to)) };

  fp_set_source_color (cr, scene->palette->background, 0.65);
  cairo_rectangle (cr, 0, LOSS_HEIGHT, edges[0], bottom - LOSS_HEIGHT);
  cairo_rectangle (cr, edges[1], LOSS_HEIGHT, scene->width - edges[1], bottom - LOSS_HEIGHT);
  cairo_fill (cr);
  fp_set_source_color (cr, scene->palette->accent, 0.15);
  cairo_rectangle (cr, edges[0], 0, edges[1] - edges[0], bottom);
  cairo_fill (cr);
  fp_set_source_color (cr, scene->palette->accent, 1);
  for (guint i = 0; i < G_N_ELEMENTS (edges); i++)
    {
      const cairo_rectangle_t grip
          = { edges[i] - GRIP_WIDTH / 2, round ((bottom - GRIP_HEIGHT) / 2), GRIP_WIDTH,
              GRIP_HEIGHT };

      cairo_rectangle (cr, edges[i] - 1, 0, 2, bottom);
      cairo_fill (cr);
      fp_rounded_rectangle (cr, &grip, GRIP_WIDTH / 2);
      cairo_fill (cr);
    }
}

void
fp_overview_paint (const FpOverviewScene *scene, cairo_t *cr, PangoLayout *text)
{
  int text_height;
  double bottom;

  pango_layout_get_pixel_size (text, NULL, &text_height);
  bottom = scene->height - text_height - 5;
  paint_ruler (scene, cr, text, bottom);
  trace_bars (scene, cr, bottom);
  fp_set_source_color (cr, fp_color_mix (scene->palette->background, scene->palette->accent, 0.6),
                       1);
  cairo_fill (cr);
  if (scene->selection.from != FP_TIME_MIN)
    paint_selection (scene, cr, bottom);
  paint_losses (scene, cr);
}
