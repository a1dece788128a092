#include "paint/fp-plot-frame.h"

#include "base/fp-text.h"
#include "paint/fp-time-graph-axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define FAR 1e5
#define MIN_SPAN 1e-3
#define MAX_SPAN 1e18
#define GAP 6
#define KEY_WIDTH 16

FpPlotFrame
fp_plot_frame_new (FpPlotWindow window, const cairo_rectangle_t *area, const FpLabelCache *labels)
{
  const double line = ceil (fp_label_cache_get_height (labels));
  const double left = ceil (4.4 * line);
  const double top = 2 * line + 3 * GAP;

  return (FpPlotFrame){ window,
                        { area->x + left, area->y + top, fmax (1, area->width - left - 2 * GAP),
                          fmax (1, area->height - top - 2 * line - 2 * GAP) } };
}

static FpPlotPoint
get_scale (const FpPlotFrame *frame)
{
  return (FpPlotPoint){ frame->box.width / (frame->window.high.x - frame->window.low.x),
                        frame->box.height / (frame->window.high.y - frame->window.low.y) };
}

FpPlotPoint
fp_plot_frame_to_pixel (const FpPlotFrame *frame, FpPlotPoint data)
{
  const FpPlotPoint scale = get_scale (frame);
  const double x = (data.x - frame->window.low.x) * scale.x;
  const double y = (frame->window.high.y - data.y) * scale.y;

  return (FpPlotPoint){ frame->box.x + CLAMP (x, -FAR, FAR), frame->box.y + CLAMP (y, -FAR, FAR) };
}

FpPlotPoint
fp_plot_frame_to_data (const FpPlotFrame *frame, FpPlotPoint pixel)
{
  const FpPlotPoint scale = get_scale (frame);

  return (FpPlotPoint){ frame->window.low.x + (pixel.x - frame->box.x) / scale.x,
                        frame->window.high.y - (pixel.y - frame->box.y) / scale.y };
}

static void
zoom_axis (double *low, double *high, double anchor, double factor)
{
  const double span = *high - *low;
  const double least = fmax (MIN_SPAN, fabs (anchor) * 1e-12);
  const double ratio = fmin (fmax (span / factor, least), MAX_SPAN) / span;

  *low = anchor + (*low - anchor) * ratio;
  *high = anchor + (*high - anchor) * ratio;
}

FpPlotWindow
fp_plot_frame_zoom (const FpPlotFrame *frame, FpPlotPoint pixel, FpPlotPoint factors)
{
  const FpPlotPoint anchor = fp_plot_frame_to_data (frame, pixel);
  FpPlotWindow window = frame->window;

  zoom_axis (&window.low.x, &window.high.x, anchor.x, factors.x);
  zoom_axis (&window.low.y, &window.high.y, anchor.y, factors.y);
  return window;
}

FpPlotWindow
fp_plot_frame_drag (const FpPlotFrame *frame, FpPlotPoint pixels)
{
  const FpPlotPoint scale = get_scale (frame);
  const FpPlotPoint step = { -pixels.x / scale.x, pixels.y / scale.y };
  const FpPlotWindow *window = &frame->window;

  return (FpPlotWindow){ { window->low.x + step.x, window->low.y + step.y },
                         { window->high.x + step.x, window->high.y + step.y } };
}

void
fp_plot_draw_centred (
    FpLabelCache *labels, cairo_t *cr, const char *text, FpPlotPoint centre, double max_width)
{
  fp_label_cache_draw (
      labels, cr, text,
      round (centre.x - fmin (fp_label_cache_measure (labels, text), max_width) / 2), centre.y,
      max_width);
}

void
fp_plot_stroke (cairo_t *cr, FpMark mark, double width)
{
  cairo_set_dash (cr, (const double[]){ 5, 4 }, mark == FP_MARK_DASHES ? 2 : 0, 0);
  cairo_set_line_width (cr, width);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
}

/* The ticks of one axis are the multiples of `step` in its window. */
typedef struct
{
  FpAxisKind kind;
  double low;
  double high;
  double step;
} Ticks;

static Ticks
choose_ticks (FpAxisKind kind, double low, double high, double count)
{
  const double least = (high - low) / fmax (count, 1);
  /* Shares and logarithms are not whole numbers, as the ruler's nanoseconds are. */
  const double unit = kind == FP_AXIS_TIME ? 1 : kind == FP_AXIS_SHARE ? 1e-3 : 1e-4;
  const double step = (double)fp_ruler_round_step (least / unit) * unit;

  return (Ticks){ kind, low, high,
                  kind == FP_AXIS_LOG_TIME && high - low >= 2 ? fmax (1, step) : step };
}

static char *
format_tick (const Ticks *ticks, double value)
{
  const double largest = fmax (fabs (ticks->low), fabs (ticks->high));

  if (ticks->kind == FP_AXIS_SHARE)
    /* Translators: a percentage */
    return g_strdup_printf (_ ("%g%%"), 100 * fabs (value));
  if (ticks->kind == FP_AXIS_LOG_TIME && ticks->step >= 1 && value >= 0 && value < 18)
    {
      const gint64 time = llround (pow (10, value));

      return fp_ruler_format (time, time, time);
    }
  if (ticks->kind == FP_AXIS_LOG_TIME || largest > MAX_SPAN)
    return fp_format_duration (ticks->kind == FP_AXIS_TIME ? value : pow (10, value));

  g_autofree char *size
      = fp_ruler_format (llround (fabs (value)), llround (largest), llround (ticks->step));
  return g_strconcat (value < 0 ? "−" : "", size, NULL);
}

static void
paint_axis (const FpPlotFrame *frame,
            const Ticks *ticks,
            gboolean is_x,
            const FpPalette *palette,
            FpLabelCache *labels,
            cairo_t *cr)
{
  const cairo_rectangle_t *box = &frame->box;
  const double line = fp_label_cache_get_height (labels);
  const double first = ceil (ticks->low / ticks->step);

  for (int i = 0; i < (is_x ? box->width : box->height) && (first + i) * ticks->step <= ticks->high;
       i++)
    {
      const double value = (first + i) * ticks->step + 0.0;
      const FpPlotPoint pixel = fp_plot_frame_to_pixel (frame, (FpPlotPoint){ value, value });
      g_autofree char *text = format_tick (ticks, value);
      const double width = fp_label_cache_measure (labels, text);

      fp_set_source_color (cr, palette->grid, 1);
      if (is_x)
        cairo_rectangle (cr, floor (pixel.x), box->y, 1, box->height);
      else
        cairo_rectangle (cr, box->x, floor (pixel.y), box->width, 1);
      cairo_fill (cr);

      fp_set_source_color (cr, palette->dim_text, 1);
      if (!is_x)
        fp_label_cache_draw (labels, cr, text, round (box->x - GAP - fmin (width, 4 * line)),
                             pixel.y, 4 * line);
      else if (pixel.x + width / 2 <= box->x + box->width + 2 * GAP)
        fp_plot_draw_centred (labels, cr, text,
                              (FpPlotPoint){ pixel.x, box->y + box->height + GAP + line / 2 },
                              width + 1);
    }
}

static void
add_shape (cairo_t *cr, FpMark mark, FpPlotPoint at, double radius)
{
  if (mark == FP_MARK_DIAMOND)
    {
      const double reach = 1.3 * radius;

      cairo_move_to (cr, at.x, at.y - reach);
      cairo_rel_line_to (cr, reach, reach);
      cairo_rel_line_to (cr, -reach, reach);
      cairo_rel_line_to (cr, -reach, -reach);
    }
  else if (radius < 1.5)
    cairo_rectangle (cr, at.x - radius, at.y - radius, 2 * radius, 2 * radius);
  else
    {
      cairo_new_sub_path (cr);
      cairo_arc (cr, at.x, at.y, radius, 0, 2 * G_PI);
    }
  cairo_close_path (cr);
}

static void
paint_key (const FpPlotKey *key, cairo_t *cr, FpPlotPoint at)
{
  fp_set_source_color (cr, key->color, key->mark == FP_MARK_AREA ? 2 * FP_PLOT_AREA_ALPHA : 1);
  if (key->mark == FP_MARK_LINE || key->mark == FP_MARK_DASHES)
    {
      cairo_move_to (cr, at.x, floor (at.y) + 0.5);
      cairo_rel_line_to (cr, KEY_WIDTH - 2, 0);
      fp_plot_stroke (cr, key->mark, 1.25);
      return;
    }
  if (key->mark == FP_MARK_AREA)
    fp_rounded_rectangle (cr, &(cairo_rectangle_t){ at.x, at.y - 5, KEY_WIDTH - 2, 10 }, 2);
  else
    add_shape (cr, key->mark, (FpPlotPoint){ at.x + KEY_WIDTH / 2.0, at.y }, 3.5);
  cairo_fill (cr);
}

void
fp_plot_frame_paint (const FpPlotFrame *frame,
                     const FpPlotCaptions *captions,
                     const FpPalette *palette,
                     FpLabelCache *labels,
                     cairo_t *cr)
{
  const cairo_rectangle_t *box = &frame->box;
  const FpPlotWindow *window = &frame->window;
  const double line = ceil (fp_label_cache_get_height (labels));
  const double right = box->x + box->width + 2 * GAP;
  const Ticks across
      = choose_ticks (captions->x_axis, window->low.x, window->high.x, box->width / (4.5 * line));
  const Ticks up
      = choose_ticks (captions->y_axis, window->low.y, window->high.y, box->height / (1.6 * line));
  FpPlotPoint pen = { box->x - 3.4 * line, box->y - 1.5 * GAP - line / 2 };

  paint_axis (frame, &across, TRUE, palette, labels, cr);
  paint_axis (frame, &up, FALSE, palette, labels, cr);
  fp_set_source_color (cr, palette->dim_text, 0.6);
  cairo_rectangle (cr, box->x, floor (box->y + box->height), box->width, 1);
  cairo_fill (cr);
  fp_set_source_color (cr, palette->dim_text, 1);
  fp_plot_draw_centred (
      labels, cr, captions->x_title,
      (FpPlotPoint){ box->x + box->width / 2, box->y + box->height + 1.5 * (GAP + line) },
      box->width);
  fp_set_source_color (cr, palette->text, 1);

  const double title_y = pen.y - line - GAP / 2.0;
  const double title_end
      = pen.x
        + fp_label_cache_draw (labels, cr, captions->title, round (pen.x), title_y, right - pen.x);

  for (gsize i = 0; i < captions->n_keys; i++)
    {
      const double width = KEY_WIDTH + 3 + fp_label_cache_measure (labels, captions->keys[i].label);

      /* Rather than be cut, the last key goes beside the title. */
      if (i + 1 == captions->n_keys && pen.x + width > right
          && title_end + 2 * GAP + width <= right)
        pen = (FpPlotPoint){ right - width, title_y };
      else if (pen.x + KEY_WIDTH + 3 * line >= right)
        break;
      paint_key (&captions->keys[i], cr, pen);
      pen.x += KEY_WIDTH + 2;
      fp_set_source_color (cr, palette->dim_text, 1);
      pen.x += fp_label_cache_draw (labels, cr, captions->keys[i].label, round (pen.x), pen.y,
                                    right - pen.x)
               + 2 * GAP;
    }
}

void
fp_plot_frame_add_mark (
    const FpPlotFrame *frame, cairo_t *cr, FpMark mark, FpPlotPoint data, double radius)
{
  const FpPlotPoint pixel = fp_plot_frame_to_pixel (frame, data);
  const double inwards = pixel.y < frame->box.y ? 1 : -1;

  if (pixel.y >= frame->box.y && pixel.y <= frame->box.y + frame->box.height)
    {
      add_shape (cr, mark, pixel, radius);
      return;
    }
  cairo_move_to (cr, pixel.x, inwards > 0 ? frame->box.y : frame->box.y + frame->box.height);
  cairo_rel_line_to (cr, 1.3 * radius, 2.2 * radius * inwards);
  cairo_rel_line_to (cr, -2.6 * radius, 0);
  cairo_close_path (cr);
}

/* Narrows [enter, leave] to where `start + t * step` lies between `low` and `high`. */
static void
clip (double start, double step, double low, double high, double *enter, double *leave)
{
  if (step != 0)
    {
      *enter = fmax (*enter, ((step > 0 ? low : high) - start) / step);
      *leave = fmin (*leave, ((step > 0 ? high : low) - start) / step);
    }
  else if (start < low || start > high)
    *leave = -1;
}

void
fp_plot_frame_add_segment (const FpPlotFrame *frame, cairo_t *cr, FpPlotPoint from, FpPlotPoint to)
{
  const FpPlotPoint step = { to.x - from.x, to.y - from.y };
  double enter = 0;
  double leave = 1;

  clip (from.x, step.x, frame->window.low.x, frame->window.high.x, &enter, &leave);
  clip (from.y, step.y, frame->window.low.y, frame->window.high.y, &enter, &leave);
  if (enter >= leave)
    return;

  const FpPlotPoint first = fp_plot_frame_to_pixel (
      frame, (FpPlotPoint){ from.x + enter * step.x, from.y + enter * step.y });
  const FpPlotPoint last = fp_plot_frame_to_pixel (
      frame, (FpPlotPoint){ from.x + leave * step.x, from.y + leave * step.y });
  cairo_move_to (cr, first.x, first.y);
  cairo_line_to (cr, last.x, last.y);
}
