/* A time graph in pixels: the ruler on top, names on the left, rows, and the legend below. What any
 * of this costs follows the size of the scene, not of the trace. */
#pragma once

#include "paint/fp-label-cache.h"
#include "paint/fp-palette.h"
#include "paint/fp-time-graph-axis.h"
#include "paint/timeline/fp-time-graph-item.h"
#include "paint/timeline/fp-time-graph-matches.h"

#define FP_TIME_INDENT 12
#define FP_TIME_PADDING 8
#define FP_TIME_EXPANDER_WIDTH 16

typedef struct
{
  const FpTimeRows *rows;
  const FpPalette *palette;
  FpLabelCache *labels;
  FpRange view;
  FpRange mark; /* FP_RANGE_ALL for none */
  FpTimeItem selection;
  int width;
  int height;
  gint64 scroll;                /* how far the first row lies above its place */
  const FpTimeMatches *matches; /* or NULL. Those of another recording are ignored */

  /* Set by fp_time_scene_arrange(). */
  const FpTimeModel *model;
  int row_height;
  cairo_rectangle_int_t plot; /* where the rows show their times */
} FpTimeScene;

/* Call it when the model, the size or the font has changed. */
void fp_time_scene_arrange (FpTimeScene *scene);

/* The height that shows `n_rows` of an arranged scene, with its whole legend. */
gint64 fp_time_scene_measure (const FpTimeScene *scene, gint64 n_rows);

/* Its x is 0 at the left of the plot. */
FpTimeAxis fp_time_scene_get_axis (const FpTimeScene *scene);

/* The rows on screen are from `*first` to before `*end`. */
void fp_time_scene_get_rows (const FpTimeScene *scene, gint64 *first, gint64 *end);

/* A row that is off screen counts as just off screen. */
int fp_time_scene_get_row_top (const FpTimeScene *scene, gint64 index);

/* What is drawn at that point, or within a few pixels in the same row. Among the names, the row. */
FpTimeItem fp_time_scene_pick (const FpTimeScene *scene, double x, double y);

/* The item's box, cut to the plot's width and at least a pixel wide; for a row, the box of its
 * name. FALSE if it is off screen. */
gboolean fp_time_scene_get_bounds (const FpTimeScene *scene,
                                   const FpTimeItem *item,
                                   cairo_rectangle_int_t *bounds);
