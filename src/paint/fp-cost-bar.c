#include "paint/fp-cost-bar.h"

#define GAP 1

FpColor
fp_palette_get_type_color (const FpPalette *palette, guint32 real_type)
{
  /* Neighbours differ in lightness as well as in hue. */
  static const FpColor colors[]
      = { 0x3d8fdb, 0xf0a030, 0x1f9e78, 0xd95f9b, 0x8a6fdf, 0xd9c53a, 0x5cc8e0,
          0xd9532c, 0x8fbf4a, 0xa67c5b, 0x5a6bb8, 0xf09a9a, 0x7f9c9c };

  return fp_color_mix (colors[real_type % G_N_ELEMENTS (colors)], palette->background, 0.1);
}

static double
sum_magnitudes (const FpMetric *metric, const gint64 *costs)
{
  double sum = 0;

  for (guint i = 0; i < metric->numerator.n_terms; i++)
    sum += fabs (fp_metric_get_part (metric, i, costs));
  return sum;
}

void
fp_cost_bar_paint (const FpMetric *metric,
                   const gint64 *costs,
                   const gint64 *whole,
                   const FpPalette *palette,
                   cairo_t *cr,
                   const cairo_rectangle_t *area)
{
  const double full = fmax (sum_magnitudes (metric, whole), sum_magnitudes (metric, costs));
  double left = area->x;

  cairo_save (cr);
  fp_rounded_rectangle (cr, area, area->height / 2);
  cairo_clip (cr);
  fp_set_source_color (cr, palette->text, 0.1);
  cairo_paint (cr);
  for (guint i = 0; full > 0 && i < metric->numerator.n_terms; i++)
    {
      const double part = fp_metric_get_part (metric, i, costs);
      const double width = area->width * fabs (part) / full;
      const double inset = part < 0 ? floor (area->height / 3) : 0;

      if (!(width > 0))
        continue;
      fp_set_source_color (cr, fp_palette_get_type_color (palette, metric->numerator.terms[i].type),
                           1);
      cairo_rectangle (cr, round (left), area->y + inset,
                       fmax (round (left + width) - round (left) - GAP, 1),
                       area->height - 2 * inset);
      cairo_fill (cr);
      left += width;
    }
  cairo_restore (cr);
}
