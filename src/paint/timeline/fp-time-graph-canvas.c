#include "paint/timeline/fp-time-graph-canvas.h"

#define ARROW_HEAD_ANGLE 0.42
#define OPAQUE 0xff000000u
#define DIAMOND_RADIUS 4
#define HATCH_PITCH 6

static guint32 *
get_pixels (const FpTimeCanvas *canvas, int x, int line)
{
  return canvas->pixels + ((gsize)line * canvas->scene->width + x) * canvas->scale;
}

/* Copies the top line of the box, which is within the scene, to the others. */
static void
repeat_line (const FpTimeCanvas *canvas, int x, int top, int width, int bottom)
{
  const guint32 *first = get_pixels (canvas, x, top * canvas->scale);

  for (int line = top * canvas->scale + 1; line < bottom * canvas->scale; line++)
    if (width * canvas->scale == 1)
      *get_pixels (canvas, x, line) = *first;
    else
      memcpy (get_pixels (canvas, x, line), first, sizeof *first * width * canvas->scale);
}

void
fp_time_canvas_fill (const FpTimeCanvas *canvas, int x, int y, int width, int height, FpColor color)
{
  const int left = MAX (x, 0);
  const int top = MAX (y, 0);
  const int right = MIN (x + width, canvas->scene->width);
  const int bottom = MIN (y + height, canvas->scene->height);

  if (left >= right || top >= bottom)
    return;
  if (canvas->pixels == NULL)
    {
      cairo_rectangle (canvas->cr, left, top, right - left, bottom - top);
      fp_set_source_color (canvas->cr, color, 1);
      cairo_fill (canvas->cr);
      return;
    }

  guint32 *pixels = get_pixels (canvas, left, top * canvas->scale);
  for (int i = 0, n = (right - left) * canvas->scale; i < n; i++)
    pixels[i] = OPAQUE | color;
  repeat_line (canvas, left, top, right - left, bottom);
}

static void
set_line (guint32 *restrict pixels, const FpColor *restrict colors, int width, int scale)
{
  const int n_quick = scale == 1 ? MAX (width, 0) & -FP_TIME_CHUNK : 0;

  for (int x = 0; x < (n_quick & -FP_TIME_CHUNK); x++)
    pixels[x] = OPAQUE | colors[x];
  for (int part = 0; part < scale; part++)
    for (int x = n_quick; x < width; x++)
      pixels[x * scale + part] = OPAQUE | colors[x];
}

void
fp_time_canvas_fill_columns (
    const FpTimeCanvas *canvas, const FpColor *colors, const FpColor *below, int y, int height)
{
  const cairo_rectangle_int_t *plot = &canvas->scene->plot;
  const int top = MAX (y, 0);
  const int bottom = MIN (y + height, canvas->scene->height);
  const int scale = canvas->scale;
  const int width = MIN (plot->width, canvas->scene->width - plot->x);

  if (top >= bottom)
    return;
  if (canvas->pixels != NULL)
    {
      guint32 *pixels = get_pixels (canvas, plot->x, top * scale);

      set_line (pixels, colors, width, scale);
      repeat_line (canvas, plot->x, top, width, bottom);
      return;
    }
  for (int left = 0, right = 0; left < width; left = right)
    {
      gboolean is_new = FALSE;

      for (; right < width && colors[right] == colors[left]; right++)
        is_new |= below == NULL || below[right] != colors[right];
      if (is_new)
        fp_time_canvas_fill (canvas, plot->x + left, y, right - left, height, colors[left]);
    }
}

double
fp_time_canvas_write (const FpTimeCanvas *canvas,
                      const char *text,
                      double x,
                      double middle,
                      double max_width,
                      FpColor color)
{
  fp_set_source_color (canvas->cr, color, 1);
  return fp_label_cache_draw (canvas->scene->labels, canvas->cr, text, x, middle, max_width);
}

void
fp_time_canvas_draw_diamond (const FpTimeCanvas *canvas, int x, int middle)
{
  for (int dy = -DIAMOND_RADIUS; dy <= DIAMOND_RADIUS; dy++)
    {
      const int reach = DIAMOND_RADIUS - ABS (dy);
      fp_time_canvas_fill (canvas, x - reach, middle + dy, 2 * reach + 1, 1,
                           canvas->scene->palette->accent);
    }
}

void
fp_time_canvas_draw_hatching (const FpTimeCanvas *canvas, const cairo_rectangle_int_t *box)
{
  const FpPalette *palette = canvas->scene->palette;
  const gboolean is_thin = box->width < HATCH_PITCH;

  fp_time_canvas_fill (canvas, box->x, box->y, box->width, box->height,
                       fp_time_get_loss_color (palette, is_thin ? 0.8 : 0.2));
  for (int y = 0; !is_thin && y < box->height; y++)
    for (int x = (box->height - y) % HATCH_PITCH; x < box->width; x += HATCH_PITCH)
      fp_time_canvas_fill (canvas, box->x + x, box->y + y, 1, 1,
                           fp_time_get_loss_color (palette, 0.9));
}

void
fp_time_canvas_draw_dots (const FpTimeCanvas *canvas, int left, int right, int top)
{
  const FpPalette *palette = canvas->scene->palette;

  for (int x = left; x < right; x++)
    fp_time_canvas_fill (canvas, x, top, 1, 2, x % 4 < 2 ? palette->text : palette->background);
}

FpColor
fp_time_get_loss_color (const FpPalette *palette, double strength)
{
  return fp_color_mix (palette->background, palette->loss, strength);
}

void
fp_time_canvas_draw_gaps (
    const FpTimeCanvas *canvas, FpState state, int left, int right, int bottom)
{
  const FpPalette *palette = canvas->scene->palette;
  const FpStateDashes *dashes = fp_state_get_dashes (state);
  const int top = bottom - FP_STATE_BAR_HEIGHT;

  if (canvas->pixels == NULL)
    {
      fp_state_paint_gaps (palette, state, canvas->cr,
                           &(cairo_rectangle_t){ left, top, right - left, FP_STATE_BAR_HEIGHT });
      return;
    }

  const FpColor color = fp_state_get_gap_color (palette, state);
  for (int i = 0, x = left; dashes->n_lengths > 0 && x < right; i = (i + 1) % dashes->n_lengths)
    {
      const int length = (int)dashes->lengths[i];

      if (i % 2 == 1)
        fp_time_canvas_fill (canvas, x, top, MIN (length, right - x), FP_STATE_BAR_HEIGHT, color);
      x += length;
    }
}

void
fp_time_canvas_draw_arrow (const FpTimeCanvas *canvas,
                           const double x[2],
                           const double y[2],
                           double head)
{
  cairo_t *cr = canvas->cr;
  const double angle = atan2 (y[1] - y[0], x[1] - x[0]);

  cairo_move_to (cr, x[0], y[0]);
  cairo_line_to (cr, x[1] - head / 2 * cos (angle), y[1] - head / 2 * sin (angle));
  cairo_stroke (cr);
  cairo_move_to (cr, x[1], y[1]);
  for (int side = -1; side <= 1; side += 2)
    cairo_line_to (cr, x[1] - head * cos (angle + side * ARROW_HEAD_ANGLE),
                   y[1] - head * sin (angle + side * ARROW_HEAD_ANGLE));
  cairo_close_path (cr);
  cairo_new_sub_path (cr);
  cairo_arc (cr, x[0], y[0], head * 0.3, 0, 2 * G_PI);
  cairo_fill (cr);
}

FpColor
fp_time_get_arrow_color (const FpPalette *palette)
{
  return fp_color_mix (palette->text, palette->accent, 0.45);
}
