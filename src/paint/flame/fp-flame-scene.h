/* A flame graph in pixels. What any of this costs follows the size of the scene, not of the tree.
 */
#pragma once

#include "paint/flame/fp-flame-extent.h"
#include "paint/flame/fp-flame-search.h"
#include "paint/flame/fp-flame-style.h"
#include "paint/fp-label-cache.h"

/* Between frames, to the right of each and below it. */
#define FP_FLAME_GAP 1

/* What a style that shows states adds to each row. */
#define FP_FLAME_STATE_ROW 7

/* A narrower cell has no label. */
#define FP_FLAME_LABEL_WIDTH 32

typedef struct
{
  const FpFlameLayout *layout; /* not empty */
  const FpFlameSearch *search; /* of that layout, or NULL */
  FpFlameStyle style;
  FpFlameExtent extent;
  int width;
  int height;
  int row_height;
  int scroll; /* how far the root's row lies beyond its edge of the scene */
} FpFlameScene;

/* One box on screen: a frame, or a sliver that stands for a few pixels of narrow ones. */
typedef struct
{
  FpFlameRow frames;
  int left;
  int right;
  gboolean is_sliver;
} FpFlameCell;

typedef struct
{
  const FpFlameScene *scene;
  FpFlameRow rest;
  FpFlameCell cell;
} FpFlameCellIter;

int fp_flame_get_row_height (const FpLabelCache *labels);

static inline int
fp_flame_scene_get_frame_height (const FpFlameScene *scene)
{
  return scene->row_height - FP_FLAME_GAP - (scene->style.shows_states ? FP_FLAME_STATE_ROW : 0);
}

/* The depths on screen are from `*first` to before `*end`. */
void fp_flame_scene_get_depths (const FpFlameScene *scene, guint32 *first, guint32 *end);
int fp_flame_scene_get_row_top (const FpFlameScene *scene, guint32 depth);

/* The rows that have a frame within the extent, on screen or not. */
guint32 fp_flame_scene_count_rows (const FpFlameScene *scene);

FpFlameCellIter fp_flame_scene_iterate_row (const FpFlameScene *scene, guint32 depth);

/* The next cell to the right, or NULL. */
const FpFlameCell *fp_flame_cell_iter_next (FpFlameCellIter *iter);

/* The node drawn at that point, or FP_NONE. In a sliver, a match comes first. */
FpNodeId fp_flame_scene_pick (const FpFlameScene *scene, double x, double y);

/* The node's box, cut to the scene's width and at least a pixel wide. FALSE if it is off screen. */
gboolean
fp_flame_scene_get_bounds (const FpFlameScene *scene, FpNodeId node, cairo_rectangle_int_t *bounds);
