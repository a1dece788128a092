#include "paint/fp-time-graph-plot.h"

#define LABEL_WIDTH 36
#define LABEL_PADDING 4
#define GAP_WIDTH 4 /* a narrower box has no gap after it */
#define INSTANT_PITCH 8
#define LOOK_AHEAD 6
#define CROWD 8 /* changes of state in one column */
#define THRONG 64
#define VEIL 0.72

/* One column of a lane. */
typedef struct
{
  FpStackId stack; /* at its end */
  FpStackId deepest;
  guint32 kept;
} CallColumn;

/* Columns that one item fills. */
typedef struct
{
  int left;
  int right;
  gsize index;
} Run;

typedef struct
{
  const FpTimeCanvas *canvas;
  const FpTimeScene *scene;
  const FpTimeModel *model;
  const FpPalette *palette;
  FpTimeAxis axis;
  int width;
  const FpColor *grid;
  FpColor solid[256]; /* by tint */
  FpColor faint[256];
  FpColor state_fills[FP_N_STATES];
  FpColor state_bars[FP_N_STATES];

  /* For each column, and `edges` for one more. */
  FpTime *edges;
  FpTime *host_edges; /* on the clock of `host` */
  FpColor *backdrop;  /* the grid, tinted where `host` lost events */
  guint8 *veiled;     /* where `track` is not on the path */
  FpColor *fills;
  FpColor *bars;
  guint8 *bar_heights;
  FpColor *line;
  CallColumn *calls;
  gsize *n_steps; /* before each edge */

  guint32 host;
  const FpTrack *track;
  FP_COLUMN (Run) runs; /* of the row in hand: those wide enough for a label */
} Plot;

static int
get_x (const Plot *plot, FpTime time)
{
  return fp_time_axis_get_x (&plot->axis, time);
}

static gboolean
has_overlay (const Plot *plot)
{
  return plot->model->path_time > 0 && plot->track->kind == FP_TRACK_THREAD;
}

/* The next stretch of columns from `x` on where the host lost events. */
static gboolean
find_loss (const Plot *plot, int x, Run *run)
{
  const FpHostDigest *host = &plot->model->digest->hosts[plot->host];

  if (x >= plot->width)
    return FALSE;
  run->index = fp_host_digest_find_loss (host, plot->edges[x]);
  if (run->index == host->losses.len)
    return FALSE;
  run->left = MAX (get_x (plot, host->losses.data[run->index].range.from), x);
  run->right = MAX (get_x (plot, host->losses.data[run->index].range.to), run->left + 1);
  return run->left < plot->width;
}

static void
turn_to_host (Plot *plot, guint32 host)
{
  const FpClock *clock = &plot->model->recording->hosts.data[host].clock;

  plot->host = host;
  for (int x = 0; x <= plot->width; x++)
    plot->host_edges[x] = fp_clock_from_reference (clock, plot->edges[x] - 1) + 1;
  memcpy (plot->backdrop, plot->grid, plot->width * sizeof (FpColor));
  for (Run run = { 0 }; find_loss (plot, run.right, &run);)
    for (int x = run.left; x < run.right; x++)
      plot->backdrop[x] = fp_time_get_loss_color (plot->palette, 0.1);
}

static void
turn_to_track (Plot *plot, const FpTrack *track)
{
  plot->track = track;
  if (track->host != plot->host)
    turn_to_host (plot, track->host);
  memset (plot->veiled, has_overlay (plot), plot->width);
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

static void
veil (const Plot *plot, FpColor *colors)
{
  if (has_overlay (plot))
    for (int x = 0; x < plot->width; x++)
      if (plot->veiled[x])
        colors[x] = fp_color_mix (colors[x], plot->backdrop[x], VEIL);
}

static void
add_run (Plot *plot, int left, int right, gsize index)
{
  if (right - left >= LABEL_WIDTH)
    FP_COLUMN_APPEND (plot->runs, (Run){ left, right, index });
}

static void
write_label (const Plot *plot,
             const Run *run,
             const char *text,
             FpColor fill,
             double middle,
             gboolean is_quiet)
{
  const FpColor ink = fp_color_mix (fp_color_get_ink (fill), fill, is_quiet ? 0.35 : 0);

  fp_time_canvas_write (plot->canvas, text, plot->scene->plot.x + run->left + LABEL_PADDING, middle,
                        run->right - run->left - 1.5 * LABEL_PADDING, ink);
}

static FpColor
get_turn_color (const Plot *plot, guint32 thread)
{
  const FpHost *host = fp_time_model_get_host (plot->model, plot->track);

  return fp_palette_get_category_color (
      plot->palette,
      fp_tint_for_name (plot->model->recording->threads.data[host->first_thread + thread].label));
}

/* Of a CPU's column with the changes from `first` to before `end`. Where several threads take
 * turns, their colours would be noise. */
static FpColor
get_turns_color (const Plot *plot, const FpStateSummary *cpu, gsize first, gsize end)
{
  const guint32 thread
      = cpu->threads[cpu->threads[end - 1] == FP_NONE && end > 1 ? end - 2 : end - 1];

  if (end - first > 2 || thread == FP_NONE)
    return fp_color_mix (plot->palette->process, plot->palette->accent, 0.35);
  return get_turn_color (plot, thread);
}

static FpState
find_longest (const FpStateTimes *times, FpState first, FpState last)
{
  FpState longest = first;

  for (FpState state = first + 1; state <= last; state++)
    if (times->of[state] > times->of[longest])
      longest = state;
  return longest;
}

static void
set_state_columns (Plot *plot, const FpStateSummary *summary, Run run)
{
  const FpState state = fp_state_summary_get (summary, run.index);

  if (state == FP_STATE_ABSENT || run.left >= run.right)
    return;

  const FpColor fill = summary->changes == NULL
                           ? get_turn_color (plot, summary->threads[run.index - 1])
                           : plot->state_fills[state];
  for (int x = run.left; x < run.right; x++)
    {
      plot->fills[x] = fill;
      plot->bars[x] = summary->changes == NULL ? fill : plot->state_bars[state];
    }
  add_run (plot, run.left, run.right, run.index - 1);
}

/* A column with several states is a bar as high as its share of work, in front of its longest wait.
 * Returns how many changes are before its end. */
static gsize
set_mixed_column (
    Plot *plot, const FpStateSummary *summary, gsize n_before, FpRange range, int x, int height)
{
  FpStateTimes measured;
  const gsize n_passed = fp_state_summary_measure (summary, n_before, range, &measured);
  const FpStateTimes *times = &measured;
  const gint64 busy
      = times->of[FP_STATE_USER] + times->of[FP_STATE_SYSCALL] + times->of[FP_STATE_INTERRUPTED];
  FpState wait = find_longest (times, FP_STATE_PREEMPTED, FP_STATE_WAIT_IRQ);
  gint64 all = 0;

  for (guint state = 0; state < FP_N_STATES; state++)
    all += times->of[state];
  if (times->of[FP_STATE_UNKNOWN] > times->of[wait])
    wait = FP_STATE_UNKNOWN;
  if (times->of[wait] > 0)
    {
      plot->bars[x] = plot->state_bars[wait];
      if (2 * times->of[FP_STATE_ABSENT] < all)
        plot->fills[x] = plot->state_fills[wait];
    }
  if (busy == 0)
    return n_passed;

  /* Even the shortest run stands above a wait's bar. */
  const int n_steps = (height + FP_TIME_WAIT_BAR - 1) / FP_TIME_WAIT_BAR;
  const int steps = (int)((double)busy / (double)all * n_steps + 0.5);
  plot->bar_heights[x]
      = MIN (MAX (steps, summary->changes != NULL ? 2 : 1) * FP_TIME_WAIT_BAR, G_MAXUINT8);
  plot->bars[x] = summary->changes == NULL
                      ? get_turns_color (plot, summary, n_before, n_passed)
                      : plot->state_bars[find_longest (times, FP_STATE_USER, FP_STATE_INTERRUPTED)];
  return n_passed;
}

/* Crowded columns join into wider bars, which are calmer and cheaper. */
static int
choose_bar_width (const FpStateSummary *summary, gsize n_before, FpTime column_end)
{
  const gsize block = (n_before + THRONG) / FP_STATE_BLOCK + 1;

  if (block * FP_STATE_BLOCK < summary->n_changes && summary->block_times[block] < column_end)
    return 8;
  return n_before + CROWD < summary->n_changes && summary->times[n_before + CROWD] < column_end ? 4
                                                                                                : 1;
}

static void
set_states (Plot *plot, const FpTrackStates *states, int height)
{
  const FpStateSummary *summary = states->summary;
  const FpTime *edges = plot->model->path_only ? plot->edges : plot->host_edges;
  const int end
      = MIN (get_x (plot, fp_clock_to_reference (states->clock, states->end)), plot->width);
  gsize n = fp_times_gallop (summary->times, summary->n_changes, 0, edges[0]);

  for (int x = 0; x < end; x++)
    {
      const int left = x;

      while (x < end && (n == summary->n_changes || summary->times[n] >= edges[x + 1]))
        x++;
      set_state_columns (plot, summary, (Run){ left, x, n });
      if (x == end)
        break;

      const int first = x;
      x = MIN (fp_time_axis_get_cell_end (&plot->axis, x,
                                          choose_bar_width (summary, n, edges[x + 1])),
               end)
          - 1;
      n = set_mixed_column (plot, summary, n, (FpRange){ edges[first], edges[x + 1] }, first,
                            height);
      for (int copy = first + 1; copy <= x; copy++)
        {
          plot->fills[copy] = plot->fills[first];
          plot->bars[copy] = plot->bars[first];
          plot->bar_heights[copy] = plot->bar_heights[first];
        }
    }
}

static void
fill_bars (Plot *plot, int top, int height)
{
  gboolean ends_at[G_MAXUINT8 + 1] = { FALSE };

  for (int x = 0; x < plot->width; x++)
    ends_at[plot->bar_heights[x]] = TRUE;
  for (int low = 0, high = 1; high <= height; high++)
    {
      if (high < height && (high > G_MAXUINT8 || !ends_at[high]))
        continue;
      for (int x = 0; x < plot->width; x++)
        plot->line[x] = plot->bar_heights[x] > low ? plot->bars[x] : plot->fills[x];
      fp_time_canvas_fill_columns (plot->canvas, plot->line, plot->backdrop, top + height - high,
                                   high - low);
      low = high;
    }
}

static void
paint_states (Plot *plot, FpTimeRow row, const FpTrackStates *states, int top, int height)
{
  memcpy (plot->fills, plot->backdrop, plot->width * sizeof (FpColor));
  memcpy (plot->bars, plot->backdrop, plot->width * sizeof (FpColor));
  memset (plot->bar_heights, FP_TIME_WAIT_BAR, plot->width);
  plot->runs.len = 0;
  set_states (plot, states, height);
  if (!plot->model->path_only)
    {
      veil (plot, plot->fills);
      veil (plot, plot->bars);
    }
  fill_bars (plot, top, height);
  for (gsize i = 0; i < plot->runs.len; i++)
    {
      const Run *run = &plot->runs.data[i];
      const FpTimeItem item = fp_time_item_find (plot->model, row, plot->edges[run->right] - 1);
      g_autofree char *title = fp_time_item_get_title (plot->model, &item);
      const gboolean is_wait = plot->fills[run->left] != plot->bars[run->left];

      write_label (plot, run, title, plot->fills[run->left], top + (height - is_wait) / 2.0,
                   is_wait || plot->veiled[run->left + LABEL_PADDING]);
    }
}

/* For a thread with no states. */
static void
paint_life (const Plot *plot, int middle)
{
  const FpRange life = plot->model->recording->threads.data[plot->track->id].life;
  const int left = MAX (get_x (plot, life.from), 0);
  const int right = MIN (get_x (plot, life.to) + 1, plot->width);

  fp_time_canvas_fill (plot->canvas, plot->scene->plot.x + left, middle - 1, right - left,
                       FP_TIME_WAIT_BAR, plot->palette->process);
}

static void
paint_path_rails (const Plot *plot, int top, int height)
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

/* A column is as high as the greatest value in it, so that no peak is missed. */
static void
paint_gauge (Plot *plot, int top, int height)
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
        add_run (plot, left, x, before - 1);
      left = x;
    }
  fill_bars (plot, top, height);
  for (gsize i = 0; i < plot->runs.len; i++)
    {
      g_autofree char *value = fp_gauge_format (gauge->values.data[plot->runs.data[i].index]);
      write_label (plot, &plot->runs.data[i], value, plot->palette->background, top + height / 2.0,
                   FALSE);
    }
}

static void
paint_group (const Plot *plot, int top)
{
  const FpTimeScene *scene = plot->scene;

  fp_time_canvas_fill (plot->canvas, scene->plot.x, top, plot->width, scene->row_height,
                       fp_time_get_group_color (plot->palette));
  if (plot->track->kind == FP_TRACK_HOST)
    for (Run run = { 0 }; find_loss (plot, run.right, &run);)
      fp_time_canvas_draw_hatching (
          plot->canvas, &(cairo_rectangle_int_t){ scene->plot.x + run.left, top + 2,
                                                  run.right - run.left, scene->row_height - 3 });
}

static void
paint_head (Plot *plot, FpTimeRow row, int top)
{
  const FpTrackStates states = fp_time_model_get_states (plot->model, plot->track);
  const int height = plot->scene->row_height - 3;

  if (fp_track_is_group (plot->track))
    paint_group (plot, top);
  else if (plot->track->kind == FP_TRACK_GAUGE)
    paint_gauge (plot, top + 2, height);
  else if (states.summary != NULL)
    paint_states (plot, row, &states, top + 2, height);
  else
    paint_life (plot, top + 2 + height / 2);
  if (plot->track->path != NULL && !plot->model->path_only)
    paint_path_rails (plot, top + 2, height);
}

/* Of the instants in each cell of the axis's grid, the first. */
static void
paint_instants (const Plot *plot, int middle)
{
  const FpHost *host = fp_time_model_get_host (plot->model, plot->track);
  const FpInstants *instants = &fp_time_model_get_thread (plot->model, plot->track)->instants;
  const FpTime *times = instants->times.data;
  gsize i = fp_times_gallop (times, instants->times.len, 0, plot->host_edges[0]);

  while (i < instants->times.len && times[i] < plot->host_edges[plot->width])
    {
      const int x = get_x (plot, fp_clock_to_reference (&host->clock, times[i]));
      const int cell_end = fp_time_axis_get_cell_end (&plot->axis, x, INSTANT_PITCH);
      const gsize next = fp_times_gallop (times, instants->times.len, i + 1,
                                          plot->host_edges[MIN (cell_end, plot->width)]);
      const int room = (next < instants->times.len
                            ? get_x (plot, fp_clock_to_reference (&host->clock, times[next]))
                            : plot->width)
                       - x - 2 * INSTANT_PITCH;

      fp_time_canvas_draw_diamond (plot->canvas, plot->scene->plot.x + x, middle);
      if (room >= LABEL_WIDTH && next == i + 1)
        fp_time_canvas_write (
            plot->canvas, fp_capture_get_name (host->capture, instants->names.data[i]),
            plot->scene->plot.x + x + INSTANT_PITCH, middle, room, plot->palette->dim_text);
      i = next;
    }
}

static void
measure_calls (Plot *plot, const FpLaneSummary *summary, guint32 max_depth)
{
  const FpStackId *jumps = plot->model->digest->hosts[plot->host].jumps;
  const FpStep *steps = summary->lane->steps.data;
  const gsize *n = plot->n_steps;

  fp_lane_summary_count_steps (summary, plot->host_edges, plot->width + 1, plot->n_steps);

  FpStackId stack = n[0] > 0
                        ? fp_stack_cut (summary->stacks, jumps, steps[n[0] - 1].stack, max_depth)
                        : FP_EMPTY_STACK;
  for (int x = 0; x < plot->width; x++)
    {
      if (n[x + 1] == n[x])
        {
          plot->calls[x] = (CallColumn){ stack, FP_EMPTY_STACK, G_MAXUINT32 };
          continue;
        }
      fp_lane_summary_prefetch (summary, n[MIN (x + LOOK_AHEAD, plot->width)]);

      const FpDepths depths = fp_lane_summary_measure (summary, n[x], n[x + 1]);
      stack = fp_stack_cut (summary->stacks, jumps, steps[n[x + 1] - 1].stack, max_depth);
      plot->calls[x]
          = (CallColumn){ stack, fp_stack_cut (summary->stacks, jumps, depths.deepest, max_depth),
                          depths.kept };
    }
}

/* A column is solid where a call is open at its end, so that as many are solid as the depth is
 * busy, and faint where the depth was only reached. Leaves the columns cut for the row above. */
static void
set_calls (Plot *plot, const FpStack *stacks, guint32 depth)
{
  const guint8 *tints = plot->model->digest->hosts[plot->host].frame_tints;

  plot->runs.len = 0;
  for (int left = 0, right; left < plot->width; left = right)
    {
      CallColumn *column = &plot->calls[left];
      const FpStackId id = column->stack;
      const FpStack *stack = &stacks[id];
      const FpStack *deepest = &stacks[column->deepest];

      right = left + 1;
      plot->line[left]
          = deepest->depth == depth ? plot->faint[tints[deepest->frame]] : plot->backdrop[left];
      if (stack->depth == depth)
        {
          while (right < plot->width && plot->calls[right].kept >= depth)
            right++;
          for (int x = left; x < right; x++)
            {
              plot->line[x] = plot->solid[tints[stack->frame]];
              plot->calls[x].stack = stack->parent;
            }
          if (right - left >= GAP_WIDTH && right < plot->width)
            plot->line[right - 1] = plot->backdrop[right - 1];
          add_run (plot, left, right, id);
        }
      for (int x = left; x < right; x++)
        if (stacks[plot->calls[x].deepest].depth == depth)
          plot->calls[x].deepest = stacks[plot->calls[x].deepest].parent;
    }
}

/* The lane's rows from `first` to `last`, whose index is `index`. */
static void
paint_calls (Plot *plot, FpTimeRow last, gint64 index, guint32 first)
{
  const FpLaneSummary *lane = &plot->track->thread->lanes.data[last.lane];
  const int height = plot->scene->row_height - 1;

  measure_calls (plot, lane, last.depth);
  for (guint32 depth = last.depth; depth >= first; depth--, index--)
    {
      const int top = fp_time_scene_get_row_top (plot->scene, index);
      const gboolean is_more = depth == last.depth && last.kind == FP_ROW_MORE;

      set_calls (plot, lane->stacks, depth);
      veil (plot, plot->line);
      fp_time_canvas_fill_columns (plot->canvas, plot->line, plot->backdrop, top,
                                   is_more ? FP_TIME_WAIT_BAR : height);
      for (gsize i = 0; !is_more && i < plot->runs.len; i++)
        {
          const Run *run = &plot->runs.data[i];
          write_label (
              plot, run, fp_time_model_get_function_name (plot->model, plot->track, run->index),
              plot->line[run->left], top + height / 2.0, plot->veiled[run->left + LABEL_PADDING]);
        }
    }
}

/* Draws the row at `index`, with those above it in the same lane, and returns the first of them. */
static gint64
paint_rows (Plot *plot, gint64 index, gint64 first_shown)
{
  const FpTimeScene *scene = plot->scene;
  const FpTimeRow row = fp_time_rows_get (scene->rows, index);
  const gint64 first = row.depth > 0 ? MAX (index - row.depth + 1, first_shown) : index;
  const int top = fp_time_scene_get_row_top (scene, first);

  if (plot->track != &plot->model->tracks.data[row.track])
    turn_to_track (plot, &plot->model->tracks.data[row.track]);
  fp_time_canvas_fill_columns (plot->canvas, plot->backdrop, NULL, top,
                               (int)(index - first + 1) * scene->row_height);
  if (row.kind == FP_ROW_HEAD)
    paint_head (plot, row, top);
  else if (row.kind == FP_ROW_INSTANTS)
    paint_instants (plot, top + scene->row_height / 2);
  else
    paint_calls (plot, row, index, row.depth - (index - first));
  return first;
}

static void
choose_colors (Plot *plot)
{
  for (guint tint = 0; tint < G_N_ELEMENTS (plot->solid); tint++)
    {
      plot->solid[tint] = fp_palette_get_symbol_color (plot->palette, tint);
      plot->faint[tint] = fp_color_mix (plot->solid[tint], plot->palette->background, 0.55);
    }
  for (FpState state = 0; state < FP_N_STATES; state++)
    {
      plot->state_fills[state] = fp_time_get_state_fill (plot->palette, state);
      plot->state_bars[state] = fp_palette_get_state_color (plot->palette, state);
    }
}

void
fp_time_plot_paint (const FpTimeCanvas *canvas, const FpColor *grid)
{
  const FpTimeScene *scene = canvas->scene;
  const gsize width = scene->plot.width;
  g_autofree FpTime *edges = g_new0 (FpTime, 2 * (width + 1));
  g_autofree FpColor *colors = g_new0 (FpColor, 4 * width);
  g_autofree guint8 *bytes = g_new0 (guint8, 2 * width);
  g_autofree CallColumn *calls = g_new0 (CallColumn, width);
  g_autofree gsize *n_steps = g_new0 (gsize, width + 1);
  Plot plot = {
    canvas,
    scene,
    scene->model,
    scene->palette,
    fp_time_scene_get_axis (scene),
    (int)width,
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
