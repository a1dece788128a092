/* The arrows of a time graph's messages and flows. Of more than a screen can show, it takes evenly
 * spaced ones among those that touch a row on screen. */
#pragma once

#include "paint/timeline/fp-time-graph-canvas.h"

#define FP_TIME_MAX_ARROWS 200

typedef struct
{
  const FpLink *link;
  double x[2]; /* from, to; in the scene, and cut to just outside its plot */
  double y[2];
} FpTimeArrow;

/* An array of FpTimeArrow, from left to right. */
GArray *fp_time_arrows_list (const FpTimeScene *scene);

void fp_time_arrows_paint (const FpTimeCanvas *canvas);

/* "client (7) → server (9)". */
char *fp_time_arrow_get_route (const FpTimeModel *model, const FpLink *link);

/* A title and facts, as plain text, of the arrow at a point; or NULL. */
GStrv fp_time_arrows_describe (const FpTimeScene *scene, double x, double y);
