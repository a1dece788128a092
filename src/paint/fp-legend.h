/* A scale from numbers to colours, and its picture. */
#pragma once

#include "paint/fp-label-cache.h"
#include "paint/fp-palette.h"

typedef struct
{
  double low;
  double high;
  gboolean diverges; /* then `low` is `-high`, and zero has a colour of its own */
} FpColorScale;

/* A place on a scale: 1 at `low`, 255 at `high`. */
typedef guint8 FpShade;

#define FP_NO_SHADE 0

/* The scale that holds both numbers. It diverges if one is negative. */
FpColorScale fp_color_scale_fit (double least, double greatest);

/* A number beyond an end has that end's shade, and NAN has none. */
FpShade fp_color_scale_get_shade (const FpColorScale *scale, double number);
FpColor
fp_color_scale_get_color (const FpColorScale *scale, const FpPalette *palette, FpShade shade);

/* 1 or -1 for a shade that is clearly on one side of a diverging scale, and otherwise 0. */
int fp_color_scale_get_sign (const FpColorScale *scale, FpShade shade);

/* Fills a triangle that points up for 1 and down for -1, to say without colour what a shade says.
 */
#define FP_SIGN_WIDTH 7
void fp_paint_sign (cairo_t *cr, int sign, double left, double middle);

/* One line: the title, then the colours between the labels of their ends. It owns its strings. */
typedef struct
{
  FpColorScale scale;
  char *title; /* or NULL */
  char *low_label;
  char *high_label;
} FpLegend;

void fp_legend_free (FpLegend *legend);
void fp_legend_paint (const FpLegend *legend,
                      const FpPalette *palette,
                      FpLabelCache *labels,
                      cairo_t *cr,
                      const cairo_rectangle_t *area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpLegend, fp_legend_free)
