#include "paint/flame/fp-flame-scene.h"

/* Frames narrower than this many pixels merge. */
#define SLIVER_WIDTH 3
#define ROW_PADDING 7

int
fp_flame_get_row_height (const FpLabelCache *labels)
{
  return (int)ceil (fp_label_cache_get_height (labels)) + ROW_PADDING;
}

void
fp_flame_scene_get_depths (const FpFlameScene *scene, guint32 *first, guint32 *end)
{
  const guint32 past_edge
      = (scene->scroll + scene->height + scene->row_height - 1) / scene->row_height;

  *first = scene->scroll / scene->row_height;
  *end = MIN (past_edge, fp_flame_layout_get_n_rows (scene->layout));
}

int
fp_flame_scene_get_row_top (const FpFlameScene *scene, guint32 depth)
{
  const int distance = (int)depth * scene->row_height - scene->scroll;

  return scene->style.root_on_top ? distance : scene->height - distance - scene->row_height;
}

static double
get_x (const FpFlameScene *scene, gint64 position)
{
  const double fraction = fp_flame_extent_get_fraction (&scene->extent, position);

  return CLAMP (fraction, 0, 1) * scene->width;
}

static int
snap (double x)
{
  return (int)(x + 0.5);
}

FpFlameCellIter
fp_flame_scene_iterate_row (const FpFlameScene *scene, guint32 depth)
{
  FpFlameRow row = fp_flame_layout_get_row (scene->layout, depth);

  row.begin = fp_flame_row_find (row, scene->extent.origin);
  return (FpFlameCellIter){ .scene = scene, .rest = row };
}

const FpFlameCell *
fp_flame_cell_iter_next (FpFlameCellIter *iter)
{
  const FpFlameScene *scene = iter->scene;
  const FpFlameFrame *first = iter->rest.begin;
  FpFlameCell *cell = &iter->cell;

  if (first == iter->rest.end)
    return NULL;

  const double left = get_x (scene, first->start);
  double right = get_x (scene, first->start + first->width);
  if (left >= scene->width)
    return NULL;

  iter->rest.begin++;
  cell->is_sliver = right - left < SLIVER_WIDTH;
  if (cell->is_sliver)
    {
      /* It takes every frame that ends before the next line of a fixed grid. */
      const int line = ((int)right / SLIVER_WIDTH + 1) * SLIVER_WIDTH;
      const double fraction = (double)MIN (line, scene->width) / scene->width;
      iter->rest.begin
          = fp_flame_row_find (iter->rest, fp_flame_extent_get_position (&scene->extent, fraction));
      right = get_x (scene, iter->rest.begin[-1].start + iter->rest.begin[-1].width);
    }
  cell->frames = (FpFlameRow){ first, iter->rest.begin };
  cell->left = MIN (MAX (snap (left), cell->right), scene->width - 1);
  cell->right = MAX (snap (right), cell->left + 1);
  return cell;
}

guint32
fp_flame_scene_count_rows (const FpFlameScene *scene)
{
  guint32 low = 0;
  guint32 high = fp_flame_layout_get_n_rows (scene->layout);

  /* Below a row with nothing in the extent, every row has nothing. */
  while (low < high)
    {
      const guint32 middle = low + (high - low) / 2;
      FpFlameCellIter iter = fp_flame_scene_iterate_row (scene, middle);
      if (fp_flame_cell_iter_next (&iter) != NULL)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static FpNodeId
pick_in_cell (const FpFlameScene *scene, FpFlameRow frames)
{
  if (scene->search == NULL || !fp_flame_search_has_match (scene->search, frames))
    return frames.begin->node;
  while (frames.end - frames.begin > 1)
    {
      const FpFlameFrame *middle = frames.begin + (frames.end - frames.begin) / 2;
      if (fp_flame_search_has_match (scene->search, (FpFlameRow){ frames.begin, middle }))
        frames.end = middle;
      else
        frames.begin = middle;
    }
  return frames.begin->node;
}

FpNodeId
fp_flame_scene_pick (const FpFlameScene *scene, double x, double y)
{
  if (y < 0 || y >= scene->height)
    return FP_NONE;

  const int distance = scene->style.root_on_top ? (int)y : scene->height - 1 - (int)y;
  FpFlameCellIter iter
      = fp_flame_scene_iterate_row (scene, (distance + scene->scroll) / scene->row_height);
  for (const FpFlameCell *cell;
       (cell = fp_flame_cell_iter_next (&iter)) != NULL && cell->left <= x;)
    if (x < cell->right)
      return pick_in_cell (scene, cell->frames);
  return FP_NONE;
}

gboolean
fp_flame_scene_get_bounds (const FpFlameScene *scene, FpNodeId node, cairo_rectangle_int_t *bounds)
{
  const FpFlameFrame *frame = fp_flame_layout_get_frame (scene->layout, node);

  if (frame == NULL)
    return FALSE;

  const FpNode *nodes = fp_call_tree_get_nodes (fp_flame_layout_get_tree (scene->layout));
  const gint64 end = frame->start + frame->width;
  bounds->x = MIN (snap (get_x (scene, frame->start)), scene->width - 1);
  bounds->y = fp_flame_scene_get_row_top (scene, nodes[node].depth);
  bounds->width = MAX (snap (get_x (scene, end)) - bounds->x - FP_FLAME_GAP, 1);
  bounds->height = fp_flame_scene_get_frame_height (scene);
  return end > scene->extent.origin
         && frame->start <= fp_flame_extent_get_position (&scene->extent, 1 - DBL_EPSILON)
         && bounds->y + bounds->height > 0 && bounds->y < scene->height;
}
