#include "paint/fp-legend.h"

#include <math.h>

#define N_STOPS 5
#define LAST_SHADE 255
#define BAR_WIDTH 160
#define BAR_HEIGHT 10
#define GAP 8
#define NEUTRAL_SHADES 10 /* in a comparison, a change of about 5% */

FpColorScale
fp_color_scale_fit (double least, double greatest)
{
  const double reach = fmax (-least, greatest);

  return least < 0 ? (FpColorScale){ -reach, reach, TRUE } : (FpColorScale){ least, greatest };
}

FpShade
fp_color_scale_get_shade (const FpColorScale *scale, double number)
{
  const double along
      = scale->high > scale->low ? (number - scale->low) / (scale->high - scale->low) : 0;

  return isnan (number) ? FP_NO_SHADE
                        : (FpShade)lround (1 + CLAMP (along, 0, 1) * (LAST_SHADE - 1));
}

/* Lightness carries the order, and blue against orange the sign, so that no kind of colour
 * blindness hides either. */
static const FpColor *
get_stops (const FpColorScale *scale, const FpPalette *palette)
{
  static const FpColor stops[2][2][N_STOPS] = {
    { { 0xfcf0c4, 0xfacd7a, 0xf39a55, 0xc9483f, 0x7c1d45 },
      { 0x3a3563, 0x77407e, 0xb54d66, 0xf0955a, 0xf9e08a } },
    { { 0x2563ad, 0x94bfe6, 0xf1eeea, 0xf5b078, 0xb5401a },
      { 0x8fc2f5, 0x3a6597, 0x454342, 0x9e5a2c, 0xf7b070 } },
  };

  return stops[scale->diverges][palette->dark];
}

FpColor
fp_color_scale_get_color (const FpColorScale *scale, const FpPalette *palette, FpShade shade)
{
  if (shade == FP_NO_SHADE)
    return palette->neutral;

  const FpColor *stops = get_stops (scale, palette);
  const double along = (shade - 1.0) * (N_STOPS - 1) / (LAST_SHADE - 1);
  const int stop = MIN ((int)along, N_STOPS - 2);
  return fp_color_mix (stops[stop], stops[stop + 1], along - stop);
}

int
fp_color_scale_get_sign (const FpColorScale *scale, FpShade shade)
{
  const int distance = shade - (LAST_SHADE + 1) / 2;

  if (!scale->diverges || shade == FP_NO_SHADE || ABS (distance) < NEUTRAL_SHADES)
    return 0;
  return distance > 0 ? 1 : -1;
}

void
fp_paint_sign (cairo_t *cr, int sign, double left, double middle)
{
  cairo_move_to (cr, left, round (middle) + 3 * sign);
  cairo_rel_line_to (cr, FP_SIGN_WIDTH, 0);
  cairo_rel_line_to (cr, -FP_SIGN_WIDTH / 2.0, -6 * sign);
  cairo_fill (cr);
}

void
fp_legend_free (FpLegend *legend)
{
  g_free (legend->title);
  g_free (legend->low_label);
  g_free (legend->high_label);
  g_free (legend);
}

static void
paint_bar (const FpColor *stops, cairo_t *cr, const cairo_rectangle_t *bar)
{
  cairo_pattern_t *ramp = cairo_pattern_create_linear (bar->x, 0, bar->x + bar->width, 0);

  for (int i = 0; i < N_STOPS; i++)
    cairo_pattern_add_color_stop_rgb (ramp, i / (N_STOPS - 1.0), (stops[i] >> 16) / 255.0,
                                      ((stops[i] >> 8) & 0xff) / 255.0, (stops[i] & 0xff) / 255.0);
  fp_rounded_rectangle (cr, bar, 3);
  cairo_set_source (cr, ramp);
  cairo_fill (cr);
  cairo_pattern_destroy (ramp);
}

void
fp_legend_paint (const FpLegend *legend,
                 const FpPalette *palette,
                 FpLabelCache *labels,
                 cairo_t *cr,
                 const cairo_rectangle_t *area)
{
  const double middle = area->y + area->height / 2;
  const double bar_width = fmin (BAR_WIDTH, round (area->width / 3));
  const double taken = bar_width + 4 * GAP + fp_label_cache_measure (labels, legend->low_label)
                       + fp_label_cache_measure (labels, legend->high_label);
  double x = area->x;

  fp_set_source_color (cr, palette->text, 1);
  if (legend->title != NULL)
    x += fp_label_cache_draw (labels, cr, legend->title, x, middle, area->width - taken) + 2 * GAP;
  fp_set_source_color (cr, palette->dim_text, 1);
  x = round (x + fp_label_cache_draw (labels, cr, legend->low_label, x, middle, area->width) + GAP);
  fp_label_cache_draw (labels, cr, legend->high_label, x + bar_width + GAP, middle, area->width);
  paint_bar (get_stops (&legend->scale, palette), cr,
             &(cairo_rectangle_t){ x, round (middle - BAR_HEIGHT / 2.0), bar_width, BAR_HEIGHT });
  if (!legend->scale.diverges)
    return;
  fp_set_source_color (cr, palette->background, 1);
  fp_paint_sign (cr, -1, x + 3, middle);
  fp_paint_sign (cr, 1, x + bar_width - 3 - FP_SIGN_WIDTH, middle);
}
