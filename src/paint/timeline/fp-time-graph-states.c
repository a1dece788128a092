#include "paint/timeline/fp-time-graph-states.h"

#define CROWD 8 /* changes of state in one column */
#define THRONG 64

static FpColor
get_turn_color (const FpTimePlot *plot, guint32 thread)
{
  const FpHost *host = fp_time_model_get_host (plot->model, plot->track);

  return fp_palette_get_category_color (
      plot->palette,
      fp_tint_for_name (plot->model->recording->threads.data[host->first_thread + thread].label));
}

/* Of a CPU's column with the changes from `first` to before `end`. Where several threads take
 * turns, their colours would be noise. */
static FpColor
get_turns_color (const FpTimePlot *plot, const FpStateSummary *cpu, gsize first, gsize end)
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
set_state_columns (FpTimePlot *plot, const FpStateSummary *summary, FpColumnRun run)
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
  fp_time_plot_add_run (plot, run.left, run.right, run.index - 1);
}

/* A column with several states is a bar as high as its share of work, in front of its longest wait.
 * Returns how many changes are before its end. */
static gsize
set_mixed_column (FpTimePlot *plot,
                  const FpStateSummary *summary,
                  gsize n_before,
                  FpRange range,
                  int x,
                  int height)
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
  const int n_steps = (height + FP_STATE_BAR_HEIGHT - 1) / FP_STATE_BAR_HEIGHT;
  const int steps = (int)((double)busy / (double)all * n_steps + 0.5);
  plot->bar_heights[x]
      = MIN (MAX (steps, summary->changes != NULL ? 2 : 1) * FP_STATE_BAR_HEIGHT, G_MAXUINT8);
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
set_states (FpTimePlot *plot, const FpTrackStates *states, int height)
{
  const FpStateSummary *summary = states->summary;
  const FpTime *edges = plot->model->path_only ? plot->edges : plot->host_edges;
  const int end = MIN (
      fp_time_plot_get_x (plot, fp_clock_to_reference (states->clock, states->end)), plot->width);
  gsize n = fp_times_gallop (summary->times, summary->n_changes, 0, edges[0]);

  for (int x = 0; x < end; x++)
    {
      const int left = x;

      while (x < end && (n == summary->n_changes || summary->times[n] >= edges[x + 1]))
        x++;
      set_state_columns (plot, summary, (FpColumnRun){ left, x, n });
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

void
fp_time_plot_paint_states (
    FpTimePlot *plot, FpTimeRow row, const FpTrackStates *states, int top, int height)
{
  memcpy (plot->fills, plot->backdrop, plot->width * sizeof (FpColor));
  memcpy (plot->bars, plot->backdrop, plot->width * sizeof (FpColor));
  memset (plot->bar_heights, FP_STATE_BAR_HEIGHT, plot->width);
  plot->runs.len = 0;
  set_states (plot, states, height);
  if (!plot->model->path_only)
    {
      fp_time_plot_veil (plot, plot->fills);
      fp_time_plot_veil (plot, plot->bars);
    }
  fp_time_plot_fill_bars (plot, top, height);
  for (gsize i = 0; i < plot->runs.len; i++)
    {
      const FpColumnRun *run = &plot->runs.data[i];
      const FpTimeItem item = fp_time_item_find (plot->model, row, plot->edges[run->right] - 1);
      g_autofree char *title = fp_time_item_get_title (plot->model, &item);
      const gboolean is_wait = plot->fills[run->left] != plot->bars[run->left];

      if (states->summary->changes != NULL)
        fp_time_canvas_draw_gaps (
            plot->canvas, fp_state_summary_get (states->summary, run->index + 1),
            plot->scene->plot.x + run->left, plot->scene->plot.x + run->right, top + height);
      fp_time_plot_write_label (plot, run, title, plot->fills[run->left],
                                top + (height - is_wait) / 2.0,
                                is_wait || plot->veiled[run->left + FP_TIME_LABEL_PADDING]);
    }
}
