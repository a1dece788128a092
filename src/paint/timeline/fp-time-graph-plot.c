#include "paint/timeline/fp-time-graph-plot.h"

#include "paint/timeline/fp-time-graph-calls.h"
#include "paint/timeline/fp-time-graph-states.h"

#define INSTANT_PITCH 8

/* The next stretch of columns from `x` on where the host lost events. */
static gboolean
find_loss (const FpTimePlot *plot, int x, FpColumnRun *run)
{
  const FpHostDigest *host = &plot->model->digest->hosts[plot->host];

  if (x >= plot->width)
    return FALSE;
  run->index = fp_host_digest_find_loss (host, plot->edges[x]);
  if (run->index == host->losses.len)
    return FALSE;
  run->left = MAX (fp_time_plot_get_x (plot, host->losses.data[run->index].range.from), x);
  run->right
      = MAX (fp_time_plot_get_x (plot, host->losses.data[run->index].range.to), run->left + 1);
  return run->left < plot->width;
}

static void
turn_to_host (FpTimePlot *plot, guint32 host)
{
  const FpClock *clock = &plot->model->recording->hosts.data[host].clock;

  plot->host = host;
  for (int x = 0; x <= plot->width; x++)
    plot->host_edges[x] = fp_clock_from_reference (clock, plot->edges[x] - 1) + 1;
  memcpy (plot->backdrop, plot->grid, plot->width * sizeof (FpColor));
  for (FpColumnRun run = { 0 }; find_loss (plot, run.right, &run);)
    for (int x = run.left; x < run.right; x++)
      plot->backdrop[x] = fp_time_get_loss_color (plot->palette, 0.1);
}

static void
turn_to_track (FpTimePlot *plot, const FpTrack *track)
{
  plot->track = track;
  if (track->host != plot->host)
    turn_to_host (plot, track->host);
  memset (plot->veiled, fp_time_plot_has_overlay (plot), plot->width);
  if (track->path == NULL)
    return;

  const FpStateSummary *path = &track->path->summary;
  gsize n = fp_times_gallop (path->times, path->n_changes, 0, plot->edges[0]);
  for (int x = 0; x < plot->width; x++)
    {
      const gsize before = n;

      n = fp_times_gallop (path->times, path->n_changes, n, plot->edges[x + 1]);
      plot->veiled[x] = n - before < 2 && fp_state_summary_get (path, n) == FP_STATE_ABSENT;
    }
}

/* For a thread with no states. */
static void
paint_life (const FpTimePlot *plot, int middle)
{
  const FpRange life = plot->model->recording->threads.data[plot->track->id].life;
  const int left = MAX (fp_time_plot_get_x (plot, life.from), 0);
  const int right = MIN (fp_time_plot_get_x (plot, life.to) + 1, plot->width);

  fp_time_canvas_fill (plot->canvas, plot->scene->plot.x + left, middle - 1, right - left,
                       FP_STATE_BAR_HEIGHT, plot->palette->process);
}

static void
paint_path_rails (const FpTimePlot *plot, int top, int height)
{
  for (int left = 0, right = 0; left < plot->width; left = right)
    {
      while (right < plot->width && plot->veiled[right] == plot->veiled[left])
        right++;
      if (plot->veiled[left])
        continue;
      fp_time_canvas_fill (plot->canvas, plot->scene->plot.x + left, top - 1, right - left, 2,
                           plot->palette->text);
      fp_time_canvas_fill (plot->canvas, plot->scene->plot.x + left, top + height - 1, right - left,
                           2, plot->palette->text);
    }
}

static void
paint_guesses (const FpTimePlot *plot, int top)
{
  const FpPathPart *part = plot->track->path;
  const int left = plot->scene->plot.x;
  gsize n = 0;

  for (int x = 0; x < plot->width && part->guess_edges.len > 0; x++)
    {
      const FpTime middle = plot->edges[x] + (plot->edges[x + 1] - plot->edges[x]) / 2;

      n = fp_times_gallop (part->guess_edges.data, part->guess_edges.len, n, middle + 1);
      if (n % 2 == 1)
        fp_time_canvas_draw_dots (plot->canvas, left + x, left + x + 1, top);
    }
}

/* A column is as high as the greatest value in it, so that no peak is missed. */
static void
paint_gauge (FpTimePlot *plot, int top, int height)
{
  const FpGaugeSummary *summary = fp_time_model_get_gauge (plot->model, plot->track);
  const FpGauge *gauge = summary->gauge;
  const FpTime end = fp_time_model_get_host (plot->model, plot->track)->capture->range.to;
  const FpColor color = fp_color_mix (plot->palette->background, plot->palette->accent, 0.45);
  gsize n = fp_times_gallop (gauge->times.data, gauge->times.len, 0, plot->host_edges[0]);
  int left = 0;

  plot->runs.len = 0;
  for (int x = 0; x < plot->width; x++)
    {
      const gsize before = n;

      n = fp_times_gallop (gauge->times.data, gauge->times.len, n, plot->host_edges[x + 1]);

      const gboolean has_value = n > 0 && plot->host_edges[x] <= end;
      const double level
          = has_value ? fp_gauge_summary_get_level (
                summary, fp_gauge_summary_find_peak (summary, before - (before > 0), n))
                      : 0;
      plot->fills[x] = plot->backdrop[x];
      plot->bars[x] = color;
      plot->bar_heights[x]
          = has_value ? 1 + (int)(level * (MIN (height, G_MAXUINT8) - 1) + 0.5) : 0;
      if (n == before && has_value && x + 1 < plot->width)
        continue;
      if (before > 0)
        fp_time_plot_add_run (plot, left, x, before - 1);
      left = x;
    }
  fp_time_plot_fill_bars (plot, top, height);
  for (gsize i = 0; i < plot->runs.len; i++)
    {
      g_autofree char *value = fp_gauge_format (gauge->values.data[plot->runs.data[i].index]);
      fp_time_plot_write_label (plot, &plot->runs.data[i], value, plot->palette->background,
                                top + height / 2.0, FALSE);
    }
}

static void
paint_group (const FpTimePlot *plot, int top)
{
  const FpTimeScene *scene = plot->scene;

  fp_time_canvas_fill (plot->canvas, scene->plot.x, top, plot->width, scene->row_height,
                       fp_time_get_group_color (plot->palette));
  if (plot->track->kind == FP_TRACK_HOST)
    for (FpColumnRun run = { 0 }; find_loss (plot, run.right, &run);)
      fp_time_canvas_draw_hatching (
          plot->canvas, &(cairo_rectangle_int_t){ scene->plot.x + run.left, top + 2,
                                                  run.right - run.left, scene->row_height - 3 });
}

static void
paint_head (FpTimePlot *plot, FpTimeRow row, int top)
{
  const FpTrackStates states = fp_time_model_get_states (plot->model, plot->track);
  const int height = plot->scene->row_height - 3;
  const gboolean has_bars = plot->track->kind == FP_TRACK_GAUGE || states.summary != NULL;

  fp_time_plot_clear_around (plot, top, 2, has_bars ? 2 + height : 2);
  if (fp_track_is_group (plot->track))
    paint_group (plot, top);
  else if (plot->track->kind == FP_TRACK_GAUGE)
    paint_gauge (plot, top + 2, height);
  else if (states.summary != NULL)
    fp_time_plot_paint_states (plot, row, &states, top + 2, height);
  else
    paint_life (plot, top + 2 + height / 2);
  if (plot->track->path != NULL && !plot->model->path_only)
    paint_path_rails (plot, top + 2, height);
  if (plot->track->path != NULL)
    paint_guesses (plot, top + 2);
}

/* Of the instants in each cell of the axis's grid, the first. */
static void
paint_instants (const FpTimePlot *plot, int middle)
{
  const FpHost *host = fp_time_model_get_host (plot->model, plot->track);
  const FpInstants *instants = &fp_time_model_get_thread (plot->model, plot->track)->instants;
  const FpTime *times = instants->times.data;
  gsize i = fp_times_gallop (times, instants->times.len, 0, plot->host_edges[0]);

  while (i < instants->times.len && times[i] < plot->host_edges[plot->width])
    {
      const int x = fp_time_plot_get_x (plot, fp_clock_to_reference (&host->clock, times[i]));
      const int cell_end = fp_time_axis_get_cell_end (&plot->axis, x, INSTANT_PITCH);
      const gsize next = fp_times_gallop (times, instants->times.len, i + 1,
                                          plot->host_edges[MIN (cell_end, plot->width)]);
      const int room
          = (next < instants->times.len
                 ? fp_time_plot_get_x (plot, fp_clock_to_reference (&host->clock, times[next]))
                 : plot->width)
            - x - 2 * INSTANT_PITCH;

      fp_time_canvas_draw_diamond (plot->canvas, plot->scene->plot.x + x, middle);
      if (room >= FP_TIME_LABEL_WIDTH && next == i + 1)
        fp_time_canvas_write (
            plot->canvas, fp_capture_get_name (host->capture, instants->names.data[i]),
            plot->scene->plot.x + x + INSTANT_PITCH, middle, room, plot->palette->dim_text);
      i = next;
    }
}

/* Draws the row at `index`, with those above it in the same lane, and returns the first of them. */
static gint64
paint_rows (FpTimePlot *plot, gint64 index, gint64 first_shown)
{
  const FpTimeScene *scene = plot->scene;
  const FpTimeRow row = fp_time_rows_get (scene->rows, index);
  const gint64 first = row.depth > 0 ? MAX (index - row.depth + 1, first_shown) : index;
  const int top = fp_time_scene_get_row_top (scene, first);

  if (plot->track != &plot->model->tracks.data[row.track])
    turn_to_track (plot, &plot->model->tracks.data[row.track]);
  if (row.kind == FP_ROW_HEAD)
    paint_head (plot, row, top);
  else if (row.kind == FP_ROW_INSTANTS)
    {
      fp_time_plot_clear_around (plot, top, 0, 0);
      paint_instants (plot, top + scene->row_height / 2);
    }
  else
    fp_time_plot_paint_calls (plot, row, index, row.depth - (index - first));
  return first;
}

static void
choose_colors (FpTimePlot *plot)
{
  for (guint tint = 0; tint < G_N_ELEMENTS (plot->solid); tint++)
    {
      plot->solid[tint] = fp_palette_get_symbol_color (plot->palette, tint);
      plot->faint[tint] = fp_color_mix (plot->solid[tint], plot->palette->background, 0.55);
    }
  for (FpState state = 0; state < FP_N_STATES; state++)
    {
      plot->state_fills[state] = fp_state_get_fill (plot->palette, state);
      plot->state_bars[state] = fp_palette_get_state_color (plot->palette, state);
    }
}

void
fp_time_plot_paint (const FpTimeCanvas *canvas, const FpColor *grid)
{
  const FpTimeScene *scene = canvas->scene;
  const gsize width = FP_TIME_WHOLE_CHUNKS (scene->plot.width);
  g_autofree FpTime *edges = g_new0 (FpTime, 2 * (width + 1));
  g_autofree FpColor *colors = g_new0 (FpColor, 4 * width);
  g_autofree guint8 *bytes = g_new0 (guint8, 2 * width);
  g_autofree FpCallColumn *calls = g_new0 (FpCallColumn, width);
  g_autofree gsize *n_steps = g_new0 (gsize, width + 1);
  FpTimePlot plot = {
    canvas,
    scene,
    scene->model,
    scene->palette,
    fp_time_scene_get_axis (scene),
    scene->plot.width,
    grid,
    .edges = edges,
    .host_edges = edges + width + 1,
    .backdrop = colors,
    .fills = colors + width,
    .bars = colors + 2 * width,
    .line = colors + 3 * width,
    .veiled = bytes,
    .bar_heights = bytes + width,
    .calls = calls,
    .n_steps = n_steps,
    .host = FP_NONE,
  };
  gint64 first, end;

  choose_colors (&plot);
  for (int x = 0; x <= plot.width; x++)
    edges[x] = fp_time_axis_get_time (&plot.axis, x);
  fp_time_scene_get_rows (scene, &first, &end);

  const int bottom = fp_time_scene_get_row_top (scene, end);
  fp_time_canvas_fill_columns (canvas, grid, NULL, bottom,
                               scene->plot.y + scene->plot.height - bottom);
  while (end > first)
    end = paint_rows (&plot, end - 1, first);
  FP_COLUMN_CLEAR (plot.runs);
}

FpColor
fp_time_get_group_color (const FpPalette *palette)
{
  return fp_color_mix (palette->background, palette->grid, 0.45);
}
