#include "paint/timeline/fp-time-graph-scene.h"

#include "paint/timeline/fp-time-graph-legend.h"

#include <math.h>

#define ROW_PADDING 5
#define RULER_PADDING 4
#define MIN_GUTTER 150
#define MAX_MEASURED_NAMES 200
#define PICK_DISTANCE 4
#define MARK_RADIUS 5

static int
measure_gutter (const FpTimeScene *scene)
{
  /* A path's names have their shares beside them. */
  const double most = scene->width * (scene->model->path_only ? 0.42 : 0.35);
  double width = MIN_GUTTER;

  for (gsize i = 0; i < MIN (scene->model->tracks.len, MAX_MEASURED_NAMES); i++)
    {
      const FpTrack *track = &scene->model->tracks.data[i];
      const double note = track->note != NULL ? fp_label_cache_measure (scene->labels, track->note)
                                                    + FP_TIME_PADDING
                                              : 0;

      width = fmax (width, track->level * FP_TIME_INDENT + FP_TIME_EXPANDER_WIDTH
                               + 2 * FP_TIME_PADDING + note
                               + fp_label_cache_measure (scene->labels, track->name));
    }
  return (int)ceil (fmin (width, fmin (most, 14.0 * scene->row_height)));
}

void
fp_time_scene_arrange (FpTimeScene *scene)
{
  scene->model = fp_time_rows_get_model (scene->rows);
  scene->row_height = (int)fp_label_cache_get_height (scene->labels) + ROW_PADDING;
  scene->plot.x = measure_gutter (scene);
  scene->plot.y = scene->row_height + RULER_PADDING;
  scene->plot.width = MAX (scene->width - scene->plot.x - FP_TIME_PADDING, 1);

  /* In a small scene the rows matter more: they have labels and tooltips of their own. */
  const int room = MAX (scene->height - scene->plot.y, 0);
  const int legend = fp_time_legend_measure (scene);
  const gboolean fits
      = legend <= room / 4
        || fp_time_scene_measure (scene, fp_time_rows_get_count (scene->rows)) <= scene->height;
  scene->plot.height = room - (fits ? legend : 0);
}

gint64
fp_time_scene_measure (const FpTimeScene *scene, gint64 n_rows)
{
  return scene->plot.y + n_rows * scene->row_height + fp_time_legend_measure (scene);
}

FpTimeAxis
fp_time_scene_get_axis (const FpTimeScene *scene)
{
  return fp_time_axis_new (scene->model->range.from, scene->view, scene->plot.width);
}

void
fp_time_scene_get_rows (const FpTimeScene *scene, gint64 *first, gint64 *end)
{
  *first = scene->scroll / scene->row_height;
  *end = MIN ((scene->scroll + scene->plot.height + scene->row_height - 1) / scene->row_height,
              fp_time_rows_get_count (scene->rows));
}

int
fp_time_scene_get_row_top (const FpTimeScene *scene, gint64 index)
{
  return scene->plot.y
         + (int)CLAMP (index * scene->row_height - scene->scroll, -scene->row_height,
                       scene->plot.height);
}

/* How many columns lie between the item and `x`. */
static int
get_distance (const FpTimeAxis *axis, const FpTimeItem *item, int x)
{
  if (item->kind == FP_ITEM_NONE)
    return G_MAXINT;

  const int left = fp_time_axis_get_x (axis, item->range.from);
  const int right = fp_time_axis_get_x (axis, item->range.to);
  return right < 0 || left >= axis->width ? G_MAXINT : MAX (left - x, x - right);
}

FpTimeItem
fp_time_scene_pick (const FpTimeScene *scene, double x, double y)
{
  const gint64 index = (scene->scroll + (int)y - scene->plot.y) / scene->row_height;

  if (y < scene->plot.y || y >= scene->plot.y + scene->plot.height
      || index >= fp_time_rows_get_count (scene->rows))
    return (FpTimeItem){ FP_ITEM_NONE };

  const FpTimeRow row = fp_time_rows_get (scene->rows, index);
  if (x < scene->plot.x)
    return fp_time_item_of_row (row, scene->view.from);

  /* A column shows what holds at its end. */
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const int column = MIN ((int)x - scene->plot.x, axis.width - 1);
  const FpTimeItem item
      = fp_time_item_find (scene->model, row, fp_time_axis_get_time (&axis, column + 1) - 1);
  if (item.kind != FP_ITEM_ROW)
    return item;

  const FpTimeItem before = fp_time_item_step (scene->model, &item, -1);
  const FpTimeItem after = fp_time_item_step (scene->model, &item, 1);
  const FpTimeItem *nearer
      = get_distance (&axis, &before, column) <= get_distance (&axis, &after, column) ? &before
                                                                                      : &after;
  return get_distance (&axis, nearer, column) <= PICK_DISTANCE ? *nearer : item;
}

gboolean
fp_time_scene_get_bounds (const FpTimeScene *scene,
                          const FpTimeItem *item,
                          cairo_rectangle_int_t *bounds)
{
  if (item->kind == FP_ITEM_NONE)
    return FALSE;

  const gint64 index = fp_time_rows_find (scene->rows, item->row);
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const int radius = item->kind == FP_ITEM_INSTANT ? MARK_RADIUS : 0;
  const int left = fp_time_axis_get_x (&axis, item->range.from);
  const int right = fp_time_axis_get_x (&axis, item->range.to);
  gint64 first, end;

  fp_time_scene_get_rows (scene, &first, &end);
  *bounds = (cairo_rectangle_int_t){ 2, fp_time_scene_get_row_top (scene, index), scene->plot.x - 4,
                                     scene->row_height };
  if (item->kind != FP_ITEM_ROW)
    {
      bounds->x = scene->plot.x + MAX (left, 0) - radius;
      bounds->width = MAX (right - MAX (left, 0), 1) + 2 * radius;
    }
  return index >= first && index < end
         && (item->kind == FP_ITEM_ROW || (right >= 0 && left < axis.width));
}
