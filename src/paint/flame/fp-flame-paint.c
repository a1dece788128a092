#include "config.h"

#include "paint/flame/fp-flame-paint.h"

#include "paint/fp-names.h"
#include "paint/fp-state-look.h"
#include "paint/fp-state-split.h"

#include <glib/gi18n-lib.h>
#include <wchar.h>

#define LABEL_PADDING 5
#define MARK_SPACING 2
#define VALUE_SPACING 8
#define VALUE_MIN_ROOM 40
#define ROUNDED_MIN_WIDTH 12
#define MATCH_LINE 2
#define GROUP_DEPTH 1
#define OPAQUE 0xff000000u

/* How a cell looks. */
typedef struct
{
  const FpFlameCell *cell;
  int width;
  int radius;
  FpColor fill;
  gboolean is_muted;
  gboolean is_match; /* then it is underlined too */
} Box;

static FpColor
get_own_color (const FpFlameScene *scene, const FpFlameFrame *frame)
{
  const FpPalette *palette = scene->style.palette;
  const FpColorScale *scale = fp_flame_layout_get_color_scale (scene->layout);

  if (fp_flame_layout_get_comparison (scene->layout) != NULL)
    return fp_color_scale_get_color (scale, palette, frame->shade);
  switch ((FpNodeKind)frame->kind)
    {
    case FP_NODE_FUNCTION:
      if (scale != NULL)
        return fp_color_scale_get_color (scale, palette, frame->shade);
      return scene->style.color_mode == FP_COLOR_BY_BINARY
                 ? fp_palette_get_category_color (palette, frame->binary_tint)
                 : fp_palette_get_symbol_color (palette, frame->symbol_tint);
    case FP_NODE_STATE:
      return fp_palette_get_state_color (
          palette,
          fp_call_tree_get_nodes (fp_flame_layout_get_tree (scene->layout))[frame->node].id);
    case FP_NODE_THREAD:
      return palette->thread;
    case FP_NODE_PROCESS:
      return palette->process;
    case FP_NODE_ROOT:
    case FP_NODE_NAME:
    default:
      return palette->neutral;
    }
}

static Box
get_box (const FpFlameScene *scene, const FpFlameCell *cell)
{
  const FpPalette *palette = scene->style.palette;
  const FpFlameFrame *frame = cell->frames.begin;
  const int width = cell->right - cell->left;
  Box box = { .cell = cell, .width = cell->is_sliver ? width : MAX (width - FP_FLAME_GAP, 1) };

  /* A state is not code, and its shape says so whatever the colours. */
  if (box.width >= ROUNDED_MIN_WIDTH)
    box.radius = frame->kind == FP_NODE_STATE
                     ? MIN (box.width, fp_flame_scene_get_frame_height (scene)) / 2
                     : FP_FLAME_CORNER_RADIUS;
  if (scene->search != NULL && fp_flame_search_has_match (scene->search, cell->frames))
    {
      box.fill = palette->match;
      box.is_match = TRUE;
      return box;
    }

  /* A frame fades as it outgrows the view, since its width then says less. */
  const double excess = (double)frame->width / scene->extent.span - 1;
  box.is_muted = scene->search != NULL;
  box.fill = fp_color_mix (get_own_color (scene, frame), palette->background,
                           box.is_muted      ? 0.6
                           : cell->is_sliver ? 0.2
                                             : 0.4 * CLAMP (excess * 4, 0, 1));
  return box;
}

static FpColor
get_ink (const FpFlameScene *scene, const Box *box)
{
  return fp_palette_get_ink (scene->style.palette, box->fill, box->is_muted ? 0.3 : 0);
}

static void
draw_label (const FpFlameScene *scene,
            FpLabelCache *labels,
            cairo_t *cr,
            const Box *box,
            int top,
            int indent)
{
  const FpNodeId node = box->cell->frames.begin->node;
  const FpCallTree *tree = fp_flame_layout_get_tree (scene->layout);
  const char *name = fp_node_get_label (tree, node);
  const double left = box->cell->left + indent;
  const double middle = top + fp_flame_scene_get_frame_height (scene) / 2.0;
  const double room = box->width - indent - LABEL_PADDING / 2.0;

  /* A host would leave no room for what tells its threads apart. */
  if (fp_label_cache_measure (labels, name) > room)
    name = fp_node_get_brief_label (tree, node);
  fp_set_source_color (cr, get_ink (scene, box), 1);
  const double mark = fp_call_tree_get_nodes (tree)[node].is_estimate
                          ? fp_label_cache_draw (labels, cr, "≈", left, middle, room) + MARK_SPACING
                          : 0;
  const double used = mark
                      + fp_label_cache_draw (labels, cr, name, left + mark, middle, room - mark)
                      + VALUE_SPACING;
  if (room - used < VALUE_MIN_ROOM)
    return;

  g_autofree char *value = fp_flame_layout_format_value (scene->layout, node);
  if (fp_label_cache_measure (labels, value) <= room - used)
    {
      fp_set_source_color (
          cr, fp_palette_get_ink (scene->style.palette, box->fill, box->is_muted ? 0.45 : 0.25), 1);
      fp_label_cache_draw (labels, cr, value, left + used, middle, room - used);
    }
}

/* Work is drawn thicker than waiting, so that the shape tells them apart too. */
static void
draw_states (const FpFlameScene *scene, cairo_t *cr, const Box *box, int top)
{
  const gint64 *times = fp_call_tree_get_state_times (fp_flame_layout_get_tree (scene->layout),
                                                      box->cell->frames.begin->node);
  FpStatePart parts[FP_N_STATES];
  const guint n_parts = times != NULL ? fp_state_split (times, box->width, parts) : 0;

  for (guint i = 0; i < n_parts; i++)
    if (parts[i].left < parts[i].right)
      fp_state_paint (
          scene->style.palette, parts[i].state, cr,
          &(cairo_rectangle_t){ box->cell->left + parts[i].left,
                                top + fp_flame_scene_get_frame_height (scene) + FP_FLAME_GAP,
                                parts[i].right - parts[i].left,
                                fp_state_is_on_cpu (parts[i].state) ? FP_FLAME_STATE_ROW - 2
                                                                    : FP_STATE_BAR_HEIGHT });
}

static void
draw_contents (
    const FpFlameScene *scene, FpLabelCache *labels, cairo_t *cr, const Box *box, int top)
{
  const FpColorScale *scale = fp_flame_layout_get_color_scale (scene->layout);
  const int sign
      = scale != NULL ? fp_color_scale_get_sign (scale, box->cell->frames.begin->shade) : 0;
  const int padding = MIN (MAX (LABEL_PADDING, box->radius - 2), (box->width - FP_SIGN_WIDTH) / 2);
  const int indent = padding + (sign != 0 ? FP_SIGN_WIDTH + MARK_SPACING + 1 : 0);

  if (sign != 0)
    {
      fp_set_source_color (cr, get_ink (scene, box), 1);
      fp_paint_sign (cr, sign, box->cell->left + padding,
                     top + fp_flame_scene_get_frame_height (scene) / 2.0);
    }
  if (box->cell->right - box->cell->left >= FP_FLAME_LABEL_WIDTH)
    draw_label (scene, labels, cr, box, top, indent);
  if (scene->style.shows_states)
    draw_states (scene, cr, box, top);
}

static gboolean
is_narrow_group (const FpFlameCell *cell)
{
  return cell != NULL && cell->right - cell->left < FP_FLAME_LABEL_WIDTH
         && (cell->frames.begin->kind == FP_NODE_THREAD
             || cell->frames.begin->kind == FP_NODE_PROCESS);
}

/* Threads that are too narrow for their names get one label between them. */
static void
label_crowds (const FpFlameScene *scene, FpLabelCache *labels, cairo_t *cr, guint32 depth)
{
  const FpPalette *palette = scene->style.palette;
  const int top = fp_flame_scene_get_row_top (scene, depth);
  const int height = fp_flame_scene_get_frame_height (scene);
  FpFlameCellIter iter = fp_flame_scene_iterate_row (scene, depth);

  for (const FpFlameCell *cell; (cell = fp_flame_cell_iter_next (&iter)) != NULL;)
    {
      if (!is_narrow_group (cell))
        continue;

      FpFlameCell crowd = *cell;
      for (; is_narrow_group (cell); cell = fp_flame_cell_iter_next (&iter))
        {
          crowd.right = cell->right;
          crowd.frames.end = cell->frames.end;
        }

      const gulong n = crowd.frames.end - crowd.frames.begin;
      g_autofree char *text = g_strdup_printf (crowd.frames.begin->kind == FP_NODE_THREAD
                                                   ? ngettext ("%'lu thread", "%'lu threads", n)
                                                   : ngettext ("%'lu process", "%'lu processes", n),
                                               n);
      const double width = ceil (fp_label_cache_measure (labels, text)) + 2 * LABEL_PADDING;
      const double left = round ((crowd.left + crowd.right - width) / 2);
      if (left < crowd.left)
        continue;
      fp_rounded_rectangle (cr, &(cairo_rectangle_t){ left, top + 2, width, height - 4 },
                            FP_FLAME_CORNER_RADIUS);
      fp_set_source_color (cr, palette->background, 0.85);
      cairo_fill (cr);
      fp_set_source_color (cr, palette->text, 1);
      fp_label_cache_draw (labels, cr, text, left + LABEL_PADDING, top + height / 2.0, width);
    }
}

void
fp_flame_paint (const FpFlameScene *scene, FpLabelCache *labels, cairo_t *cr)
{
  guint32 depth, end;

  for (fp_flame_scene_get_depths (scene, &depth, &end); depth < end; depth++)
    {
      const int top = fp_flame_scene_get_row_top (scene, depth);
      FpFlameCellIter iter = fp_flame_scene_iterate_row (scene, depth);

      for (const FpFlameCell *cell; (cell = fp_flame_cell_iter_next (&iter)) != NULL;)
        {
          const Box box = get_box (scene, cell);
          const cairo_rectangle_t area
              = { cell->left, top, box.width, fp_flame_scene_get_frame_height (scene) };

          if (box.radius > 0)
            fp_rounded_rectangle (cr, &area, box.radius);
          else
            cairo_rectangle (cr, area.x, area.y, area.width, area.height);
          fp_set_source_color (cr, box.fill, 1);
          cairo_fill (cr);
          if (box.is_match)
            {
              cairo_rectangle (cr, area.x, area.y + area.height - MATCH_LINE, area.width,
                               MATCH_LINE);
              fp_set_source_color (cr, scene->style.palette->text, 1);
              cairo_fill (cr);
            }
          if (box.radius > 0)
            draw_contents (scene, labels, cr, &box, top);
        }
      if (depth == GROUP_DEPTH)
        label_crowds (scene, labels, cr, depth);
    }
}

/* An image that is filled a row of frames at a time. */
typedef struct
{
  const FpFlameScene *scene;
  int scale;
  int width;
  int height;
  guint32 *pixels;
  guint32 *line; /* one line of pixels across the middle of the row */
  GArray *cells; /* the row's cells that are wide enough for corners or a label */
} Raster;

static void
fill_pixels (guint32 *pixels, int count, FpColor color)
{
  G_STATIC_ASSERT (sizeof (wchar_t) == sizeof (guint32));
  wmemset ((wchar_t *)pixels, (wchar_t)(OPAQUE | color), count);
}

static guint32 *
get_line (const Raster *raster, int y)
{
  return y >= 0 && y < raster->height ? raster->pixels + (gsize)y * raster->width : NULL;
}

static void
round_corners (const Raster *raster, const Box *box, int top)
{
  const int radius = box->radius * raster->scale;
  const int left = box->cell->left * raster->scale;
  const int right = left + box->width * raster->scale - 1;
  const int first = top * raster->scale;
  const int last = first + fp_flame_scene_get_frame_height (raster->scene) * raster->scale - 1;

  for (int y = 0; y < radius; y++)
    {
      guint32 *lines[] = { get_line (raster, first + y), get_line (raster, last - y) };
      for (int x = 0; x < radius; x++)
        {
          const double dx = radius - x - 0.5;
          const double dy = radius - y - 0.5;
          const double outside = sqrt (dx * dx + dy * dy) - radius + 0.5;
          if (outside <= 0)
            break;

          const FpColor color = fp_color_mix (box->fill, raster->scene->style.palette->background,
                                              MIN (outside, 1));
          for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
            if (lines[i] != NULL)
              lines[i][left + x] = lines[i][right - x] = OPAQUE | color;
        }
    }
}

static void
fill_row (Raster *raster, guint32 depth, int top)
{
  const FpFlameScene *scene = raster->scene;
  FpFlameCellIter iter = fp_flame_scene_iterate_row (scene, depth);

  g_array_set_size (raster->cells, 0);
  fill_pixels (raster->line, raster->width, scene->style.palette->background);
  for (const FpFlameCell *cell; (cell = fp_flame_cell_iter_next (&iter)) != NULL;)
    {
      const Box box = get_box (scene, cell);
      fill_pixels (raster->line + (gsize)cell->left * raster->scale, box.width * raster->scale,
                   box.fill);
      if (box.radius > 0)
        g_array_append_val (raster->cells, *cell);
    }
  for (int y = top * raster->scale;
       y < (top + fp_flame_scene_get_frame_height (scene)) * raster->scale; y++)
    {
      guint32 *line = get_line (raster, y);
      if (line != NULL)
        memcpy (line, raster->line, raster->width * sizeof *line);
    }
}

static void
underline_matches (const Raster *raster, guint32 depth, int top)
{
  const FpFlameScene *scene = raster->scene;
  const int bottom = (top + fp_flame_scene_get_frame_height (scene)) * raster->scale;
  FpFlameCellIter iter = fp_flame_scene_iterate_row (scene, depth);

  for (const FpFlameCell *cell; (cell = fp_flame_cell_iter_next (&iter)) != NULL;)
    {
      const Box box = get_box (scene, cell);

      for (int y = bottom - MATCH_LINE * raster->scale; box.is_match && y < bottom; y++)
        if (get_line (raster, y) != NULL)
          fill_pixels (get_line (raster, y) + (gsize)cell->left * raster->scale,
                       box.width * raster->scale, scene->style.palette->text);
    }
}

cairo_surface_t *
fp_flame_render (const FpFlameScene *scene, FpLabelCache *labels, int scale)
{
  static const cairo_user_data_key_t pixels_key;
  const int width = scene->width * scale;
  const int height = scene->height * scale;
  g_autofree guint32 *line = g_new (guint32, width);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (FpFlameCell));
  Raster raster
      = { scene, scale, width, height, g_new (guint32, (gsize)width * height), line, cells };
  cairo_surface_t *image = cairo_image_surface_create_for_data (
      (guchar *)raster.pixels, CAIRO_FORMAT_ARGB32, width, height, width * (int)sizeof (guint32));
  guint32 depth, end;

  fill_pixels (raster.pixels, width * height, scene->style.palette->background);
  cairo_surface_set_user_data (image, &pixels_key, raster.pixels, g_free);
  cairo_surface_set_device_scale (image, scale, scale);

  cairo_t *cr = cairo_create (image);
  for (fp_flame_scene_get_depths (scene, &depth, &end); depth < end; depth++)
    {
      const int top = fp_flame_scene_get_row_top (scene, depth);

      fill_row (&raster, depth, top);
      for (guint i = 0; i < cells->len; i++)
        {
          const Box box = get_box (scene, &g_array_index (cells, FpFlameCell, i));
          round_corners (&raster, &box, top);
          draw_contents (scene, labels, cr, &box, top);
        }
      if (scene->search != NULL)
        underline_matches (&raster, depth, top);
      if (depth == GROUP_DEPTH)
        label_crowds (scene, labels, cr, depth);
    }
  cairo_destroy (cr);
  cairo_surface_mark_dirty (image);
  return image;
}
