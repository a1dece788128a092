#include "config.h"

#include "paint/timeline/fp-time-graph-paint.h"

#include "base/fp-text.h"
#include "paint/fp-names.h"
#include "paint/timeline/fp-time-graph-arrows.h"
#include "paint/timeline/fp-time-graph-legend.h"
#include "paint/timeline/fp-time-graph-plot.h"

#include <glib/gi18n-lib.h>

#define TICK_GAP 36
#define ARROW_PITCH 4
#define ARROW_HEAD 4
#define DEPTH_NUMBER_STEP 10

static gint64
get_elapsed (const FpTimeScene *scene, FpTime time)
{
  return time - scene->model->recording->range.from;
}

/* Labels get longer as steps get finer. */
static gint64
choose_step (const FpTimeScene *scene)
{
  const double per_pixel = (double)(scene->view.to - scene->view.from) / scene->plot.width;
  const gint64 largest = get_elapsed (scene, scene->view.to);
  const gint64 finest = fp_ruler_round_step (2 * TICK_GAP * per_pixel);
  g_autofree char *widest = fp_ruler_format (largest, largest, finest);

  /* Whatever its digits, so that panning keeps the step. */
  g_strdelimit (widest, "123456789", '0');
  return MAX (finest, fp_ruler_round_step (
                          (fp_label_cache_measure (scene->labels, widest) + TICK_GAP) * per_pixel));
}

/* The column of the next tick after the one at `*elapsed`, which starts at -1; or -1. */
static int
next_tick (const FpTimeScene *scene, gint64 step, gint64 *elapsed)
{
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const gint64 after = MAX (*elapsed, get_elapsed (scene, fp_time_axis_get_time (&axis, 0)) - 1);

  *elapsed = after < 0 ? 0 : after - after % step + step;
  if (*elapsed >= get_elapsed (scene, fp_time_axis_get_time (&axis, axis.width)))
    return -1;
  return fp_time_axis_get_x (&axis, scene->model->recording->range.from + *elapsed);
}

static void
paint_ruler (const FpTimeCanvas *canvas, gint64 step)
{
  const FpTimeScene *scene = canvas->scene;
  const FpPalette *palette = scene->palette;
  const double middle = scene->plot.y / 2.0;
  g_autofree char *length = fp_format_duration ((double)(scene->view.to - scene->view.from));
  /* Translators: how much time is on screen */
  g_autofree char *caption = g_strdup_printf (_ ("%s shown"), length);
  gint64 elapsed = -1;

  fp_time_canvas_fill (canvas, 0, 0, scene->width, scene->plot.y, palette->background);
  fp_time_canvas_fill (canvas, 0, scene->plot.y - 1, scene->width, 1, palette->grid);
  fp_time_canvas_write (canvas, caption, FP_TIME_PADDING, middle,
                        scene->plot.x - 2 * FP_TIME_PADDING, palette->dim_text);
  for (int x; (x = next_tick (scene, step, &elapsed)) >= 0;)
    {
      g_autofree char *label
          = elapsed > 0 ? fp_ruler_format (elapsed, get_elapsed (scene, scene->view.to), step)
                        : g_strdup ("0");

      x += scene->plot.x;
      fp_time_canvas_fill (canvas, x, 5, 1, scene->plot.y - 5, palette->grid);
      if (x + 5 + fp_label_cache_measure (scene->labels, label) < scene->width)
        fp_time_canvas_write (canvas, label, x + 5, middle, scene->width, palette->dim_text);
    }
}

static void
paint_expander (const FpTimeCanvas *canvas, double x, double y, gboolean is_open)
{
  cairo_t *cr = canvas->cr;

  cairo_move_to (cr, x - (is_open ? 3.5 : 2), y - (is_open ? 2 : 3.5));
  cairo_line_to (cr, x + (is_open ? 0 : 1.5), y + (is_open ? 1.5 : 0));
  cairo_line_to (cr, x + (is_open ? 3.5 : -2), y + (is_open ? -2 : 3.5));
  fp_set_source_color (cr, canvas->scene->palette->dim_text, 1);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
}

static int
get_name_left (const FpTrack *track)
{
  return FP_TIME_PADDING / 2 + (int)track->level * FP_TIME_INDENT + FP_TIME_EXPANDER_WIDTH;
}

/* The host gives way first. */
static const char *
fit_name (const FpTimeScene *scene, const FpTrack *track, const char *name, double room)
{
  return fp_label_cache_measure (scene->labels, name) <= room
             ? name
             : fp_label_skip_host (scene->model->recording, track->host, name);
}

static void
paint_head_name (const FpTimeCanvas *canvas, guint32 index, int top)
{
  const FpTimeScene *scene = canvas->scene;
  const FpPalette *palette = scene->palette;
  const FpTrack *track = &scene->model->tracks.data[index];
  const double middle = top + (scene->row_height + 1) / 2.0;
  const int left = get_name_left (track);
  double right = scene->plot.x - FP_TIME_PADDING;

  if (fp_track_is_group (track))
    {
      fp_time_canvas_fill (canvas, 0, top, scene->plot.x, scene->row_height,
                           fp_time_get_group_color (palette));
      fp_time_canvas_fill (canvas, scene->plot.x + scene->plot.width, top, scene->width,
                           scene->row_height, fp_time_get_group_color (palette));
    }
  if (track->path != NULL)
    fp_time_canvas_fill (
        canvas, 0, top + 2,
        (int)((double)track->path->time / (double)scene->model->path_time * (scene->plot.x - 2)),
        scene->row_height - 3, fp_color_mix (palette->background, palette->accent, 0.18));
  if (fp_time_rows_can_fold (scene->rows, index))
    paint_expander (canvas, left - FP_TIME_EXPANDER_WIDTH / 2.0, middle,
                    fp_time_rows_get_fold (scene->rows, index) != FP_FOLD_CLOSED);
  if (track->note != NULL)
    {
      right -= fp_label_cache_measure (scene->labels, track->note);
      fp_time_canvas_write (canvas, track->note, right, middle, scene->plot.x,
                            track->path != NULL ? palette->text : palette->dim_text);
      right -= FP_TIME_PADDING / 2.0;
    }
  fp_time_canvas_write (canvas, fit_name (scene, track, track->name, right - left), left, middle,
                        right - left, palette->text);
}

/* The top row names its thread even when the thread's own row has scrolled away. */
static char *
get_row_caption (const FpTimeScene *scene, FpTimeRow row, gboolean is_on_top)
{
  if (is_on_top || row.kind == FP_ROW_MORE)
    {
      const FpTimeItem item = fp_time_item_of_row (row, 0);
      return fp_time_item_get_title (scene->model, &item);
    }
  if (row.kind == FP_ROW_INSTANTS)
    return g_strdup (_ ("Tracepoints"));
  if (row.depth == 1 && row.lane > 0)
    return g_strdup (_ ("Overlapping"));
  return row.depth % DEPTH_NUMBER_STEP == 0 ? g_strdup_printf (_ ("Depth %u"), row.depth) : NULL;
}

static void
paint_names (const FpTimeCanvas *canvas)
{
  const FpTimeScene *scene = canvas->scene;
  const FpPalette *palette = scene->palette;
  gint64 first, end;

  fp_time_canvas_fill (canvas, 0, 0, scene->plot.x, scene->height, palette->background);
  fp_time_canvas_fill (canvas, scene->plot.x + scene->plot.width, 0, scene->width, scene->height,
                       palette->background);
  fp_time_scene_get_rows (scene, &first, &end);
  for (gint64 index = first; index < end; index++)
    {
      const FpTimeRow row = fp_time_rows_get (scene->rows, index);
      const int top = fp_time_scene_get_row_top (scene, index);

      if (row.kind == FP_ROW_HEAD)
        {
          paint_head_name (canvas, row.track, top);
          if (index > 0)
            fp_time_canvas_fill (canvas, 0, top, scene->plot.x, 1,
                                 fp_color_mix (palette->background, palette->grid, 0.6));
          continue;
        }

      const FpTrack *track = &scene->model->tracks.data[row.track];
      const int left = row.kind == FP_ROW_MORE ? FP_TIME_PADDING : get_name_left (track);
      const int room = scene->plot.x - left - 2;
      g_autofree char *caption = get_row_caption (scene, row, index == first);
      if (caption != NULL)
        fp_time_canvas_write (canvas, fit_name (scene, track, caption, room), left,
                              top + scene->row_height / 2.0, room,
                              row.kind == FP_ROW_MORE ? palette->accent : palette->dim_text);
    }
  fp_time_canvas_fill (canvas, scene->plot.x - 1, 0, 1, scene->height, palette->grid);
}

static int
get_thread_middle (const FpTimeScene *scene, FpThreadId thread)
{
  return fp_time_scene_get_row_top (
             scene,
             fp_time_rows_find (scene->rows, (FpTimeRow){ scene->model->thread_tracks[thread] }))
         + scene->row_height / 2;
}

typedef struct
{
  int column;
  FpThreadId from;
  FpThreadId to;
  FpColor color;
  int thickness;
  gboolean has_head;
} Arrow;

static void
paint_arrow (const FpTimeCanvas *canvas, const Arrow *arrow)
{
  const FpTimeScene *scene = canvas->scene;
  const int x = scene->plot.x + arrow->column;
  const int from = get_thread_middle (scene, arrow->from);
  const int to = get_thread_middle (scene, arrow->to);
  const int direction = to > from ? 1 : -1;
  const int tip = to - direction * (scene->row_height / 2 - 4);
  const int head = ARROW_HEAD + arrow->thickness - 1;

  if (from == to)
    return;
  fp_time_canvas_fill (canvas, x, MIN (from, tip), arrow->thickness, ABS (tip - from),
                       arrow->color);
  if (!arrow->has_head)
    return;
  fp_time_canvas_fill (canvas, x - 1, from - 1, arrow->thickness + 2, arrow->thickness + 2,
                       arrow->color);
  for (int i = 0; i < 2 * head; i++)
    fp_time_canvas_fill (canvas, x - i / 2, tip - direction * i, arrow->thickness + i / 2 * 2, 1,
                         arrow->color);
}

/* Of the hand-overs in each cell of the axis's grid, the first. Crowded ones are faint lines. */
static void
paint_hand_overs (const FpTimeCanvas *canvas)
{
  const FpTimeScene *scene = canvas->scene;
  const FpTimeModel *model = scene->model;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const FpTime *times = model->hand_overs.data;
  const gsize n = model->hand_overs.len;

  for (gsize i = fp_times_gallop (times, n, 0, fp_time_axis_get_time (&axis, 0)), next; i < n;
       i = next)
    {
      const int x = fp_time_axis_get_x (&axis, times[i]);
      if (x >= axis.width)
        break;

      next = fp_times_gallop (
          times, n, i + 1,
          fp_time_axis_get_time (&axis, fp_time_axis_get_cell_end (&axis, x, ARROW_PITCH)));

      /* The cell's arrow shows where the path came from and where it went on. */
      const FpThreadId from = model->path_threads.data[i];
      const FpThreadId to
          = model->path_threads.data[model->path_threads.data[next] != from ? next : i + 1];
      const gboolean is_crowded
          = next + 1 < n && fp_time_axis_get_x (&axis, times[next + 1]) - x < 3 * ARROW_PITCH
            && x < axis.width - 3 * ARROW_PITCH;
      paint_arrow (canvas, &(Arrow){ x, from, to,
                                     fp_color_mix (scene->palette->text, scene->palette->background,
                                                   is_crowded ? 0.7 : 0.25),
                                     1, !is_crowded });
    }
}

static void
paint_selection (const FpTimeCanvas *canvas)
{
  const FpTimeScene *scene = canvas->scene;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  cairo_rectangle_int_t box;
  FpTime time;
  const FpThreadId waker = fp_time_item_get_waker (scene->model, &scene->selection, &time);

  if (fp_time_scene_get_bounds (scene, &scene->selection, &box))
    {
      fp_rounded_rectangle (canvas->cr, &(cairo_rectangle_t){ box.x, box.y, box.width, box.height },
                            2);
      fp_set_source_color (canvas->cr, scene->palette->accent, 1);
      cairo_set_line_width (canvas->cr, 2);
      cairo_stroke (canvas->cr);
    }
  if (waker == FP_NONE || scene->model->thread_tracks[waker] == FP_NONE)
    return;

  const int x = fp_time_axis_get_x (&axis, time);
  if (x >= 0 && x < axis.width)
    paint_arrow (canvas,
                 &(Arrow){ x - 1, waker, fp_time_item_get_thread (scene->model, &scene->selection),
                           scene->palette->text, 2, TRUE });
}

static void
paint_mark (const FpTimeCanvas *canvas)
{
  const FpTimeScene *scene = canvas->scene;
  const FpPalette *palette = scene->palette;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const int edges[] = { fp_time_axis_get_x (&axis, scene->mark.from),
                        fp_time_axis_get_x (&axis, scene->mark.to) };
  const int left = scene->plot.x + MAX (edges[0], 0);
  const int right = scene->plot.x + MAX (edges[1], 0);
  const int bottom = scene->plot.y + scene->plot.height;

  cairo_rectangle (canvas->cr, scene->plot.x, scene->plot.y, left - scene->plot.x,
                   scene->plot.height);
  cairo_rectangle (canvas->cr, right, scene->plot.y, scene->plot.x + axis.width - right,
                   scene->plot.height);
  fp_set_source_color (canvas->cr, palette->background, 0.4);
  cairo_fill (canvas->cr);
  fp_time_canvas_fill (canvas, left, scene->plot.y - 3, right - left, 3, palette->accent);
  for (guint i = 0; i < G_N_ELEMENTS (edges); i++)
    if (edges[i] >= 0 && edges[i] < axis.width)
      fp_time_canvas_fill (canvas, scene->plot.x + edges[i], scene->plot.y - 3, 1,
                           bottom - scene->plot.y + 3, palette->accent);
  if (edges[1] < 0 || edges[0] >= axis.width)
    return;

  g_autofree char *length = fp_format_duration ((double)(scene->mark.to - scene->mark.from));
  const double width = fp_label_cache_measure (scene->labels, length) + 2 * FP_TIME_PADDING;
  const cairo_rectangle_t pill = { round (MIN ((left + right - width) / 2, scene->width - width)),
                                   2, width, scene->plot.y - 6 };

  fp_rounded_rectangle (canvas->cr, &pill, pill.height / 2);
  fp_set_source_color (canvas->cr, palette->accent, 1);
  cairo_fill (canvas->cr);
  fp_time_canvas_write (canvas, length, pill.x + FP_TIME_PADDING, pill.y + pill.height / 2, width,
                        fp_color_get_ink (palette->accent));
}

/* Each part covers what those before it spilled. */
static void
paint (const FpTimeCanvas *canvas)
{
  const FpTimeScene *scene = canvas->scene;
  const gint64 step = choose_step (scene);
  const int bottom = scene->plot.y + scene->plot.height;
  g_autofree FpColor *grid = g_new (FpColor, scene->plot.width);
  gint64 elapsed = -1;

  for (int x = 0; x < scene->plot.width; x++)
    grid[x] = scene->palette->background;
  for (int x; (x = next_tick (scene, step, &elapsed)) >= 0;)
    grid[x] = fp_color_mix (scene->palette->background, scene->palette->grid, 0.55);
  fp_time_plot_paint (canvas, grid);
  paint_names (canvas);
  fp_time_arrows_paint (canvas);
  paint_hand_overs (canvas);
  paint_selection (canvas);
  paint_ruler (canvas, step);
  if (bottom < scene->height)
    fp_time_legend_paint (canvas, bottom);
  if (scene->mark.from != FP_TIME_MIN)
    paint_mark (canvas);
}

void
fp_time_graph_paint (const FpTimeScene *scene, cairo_t *cr)
{
  paint (&(FpTimeCanvas){ scene, cr, NULL, 1 });
}

cairo_surface_t *
fp_time_graph_render (const FpTimeScene *scene, int scale)
{
  static const cairo_user_data_key_t pixels_key;
  const int width = scene->width * scale;
  const int height = scene->height * scale;
  guint32 *pixels = g_new (guint32, (gsize)width * height);
  cairo_surface_t *image = cairo_image_surface_create_for_data (
      (guchar *)pixels, CAIRO_FORMAT_ARGB32, width, height, width * (int)sizeof (guint32));

  cairo_surface_set_user_data (image, &pixels_key, pixels, g_free);
  cairo_surface_set_device_scale (image, scale, scale);

  cairo_t *cr = cairo_create (image);
  paint (&(FpTimeCanvas){ scene, cr, pixels, scale });
  cairo_destroy (cr);
  cairo_surface_mark_dirty (image);
  return image;
}
