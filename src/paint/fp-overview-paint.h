/* Draws a recording's activity over a ruler, with the selected range. */
#pragma once

#include "calltree/fp-activity.h"
#include "paint/fp-palette.h"

#include <pango/pangocairo.h>

typedef struct
{
  const FpActivity *activity;
  const FpPalette *palette;
  FpRange selection; /* FP_RANGE_ALL for none */
  double width;
  double height;
} FpOverviewScene;

double fp_overview_scene_get_x (const FpOverviewScene *scene, FpTime time);
FpTime fp_overview_scene_get_time (const FpOverviewScene *scene, double x);

/* `text` has the font for the ruler. */
void fp_overview_paint (const FpOverviewScene *scene, cairo_t *cr, PangoLayout *text);
