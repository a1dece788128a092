#include "paint/timeline/fp-time-graph-calls.h"

#define GAP_WIDTH 4 /* a narrower box has no gap after it */
#define MATCH_LINE 2
#define LOOK_AHEAD 16

static void
measure_calls (FpTimePlot *plot, const FpLaneSummary *summary, guint32 max_depth)
{
  const FpStackId *jumps = plot->model->digest->hosts[plot->host].jumps;
  const FpStep *steps = summary->lane->steps.data;
  const gsize *n = plot->n_steps;
  FpCallColumn *calls = plot->calls;

  fp_lane_summary_count_steps (summary, plot->host_edges, plot->width + 1, plot->n_steps);

  /* In a loop of their own, so that the cache misses overlap. */
  for (int x = 0; x < plot->width; x++)
    calls[x].stack = n[x + 1] > 0 ? steps[n[x + 1] - 1].stack : FP_EMPTY_STACK;
  for (int x = 0; x < plot->width; x++)
    {
      __builtin_prefetch (summary->stacks + calls[MIN (x + LOOK_AHEAD, plot->width - 1)].stack);

      const FpDepths depths = fp_lane_summary_measure (summary, n[x], n[x + 1]);
      calls[x].stack = x > 0 && n[x + 1] == n[x]
                           ? calls[x - 1].stack
                           : fp_stack_cut (summary->stacks, jumps, calls[x].stack, max_depth);
      calls[x].deepest = fp_stack_cut (summary->stacks, jumps, depths.deepest, max_depth);
      calls[x].kept = depths.kept;
    }
}

/* Without a branch, as the columns of a crowded row follow no pattern. */
static inline guint32
choose (gboolean condition, guint32 yes, guint32 no)
{
  return no ^ ((yes ^ no) & -(guint32)condition);
}

/* Ends the call that is open at the end of column `left` before column `right`. */
static void
end_call (FpTimePlot *plot, FpStackId stack, int left, int right)
{
  if (right < plot->width)
    plot->line[right - 1] = plot->backdrop[right - 1];
  fp_time_plot_add_run (plot, left, right, stack);
}

/* A column is solid where a call is open at its end, so that as many are solid as the depth is
 * busy, and faint where the depth was only reached. Leaves the columns cut for the row above. */
static void
set_calls (FpTimePlot *plot, const FpStack *stacks, guint32 depth)
{
  const guint8 *tints = plot->model->stack_tints[plot->host];
  const int width = plot->width;
  const FpTimeMatches *matches = plot->scene->matches;
  const gboolean is_searched = matches != NULL && matches->recording == plot->model->recording;
  const FpFunctionId *functions
      = fp_functions_get_by_frame (plot->model->recording->functions, plot->host);
  FpStackId open = FP_EMPTY_STACK; /* at the end of the column before */
  int left = 0;

  plot->runs.len = 0;
  for (int x = 0; x < width; x++)
    {
      const FpCallColumn column = plot->calls[x];
      const gboolean is_open = stacks[column.stack].depth == depth;
      const gboolean is_reached = stacks[column.deepest].depth == depth;
      const gboolean is_break = column.kept < depth;
      const FpStackId shown = choose (is_open, column.stack, column.deepest);
      const guint8 tint = tints[shown];

      if (G_UNLIKELY (choose (is_break & (open != FP_EMPTY_STACK), x - left, 0) >= GAP_WIDTH))
        end_call (plot, open, left, x);
      left = (int)choose (is_break, x, left);
      open = choose (is_open, column.stack, FP_EMPTY_STACK);
      plot->line[x] = choose (is_open, plot->solid[tint],
                              choose (is_reached, plot->faint[tint], plot->backdrop[x]));
      if (is_searched && (is_open || is_reached)
          && matches->of_function[functions[stacks[shown].frame]])
        plot->line[x] = plot->palette->match;
      plot->calls[x].stack = choose (is_open, stacks[column.stack].parent, column.stack);
      plot->calls[x].deepest = choose (is_reached, stacks[column.deepest].parent, column.deepest);
    }
  if (open != FP_EMPTY_STACK)
    end_call (plot, open, left, width);
}

static void
underline_matches (const FpTimePlot *plot, int bottom)
{
  for (int left = 0, right = 0; left < plot->width; left = ++right)
    {
      while (right < plot->width && plot->line[right] == plot->palette->match)
        right++;
      fp_time_canvas_fill (plot->canvas, plot->scene->plot.x + left, bottom - MATCH_LINE,
                           right - left, MATCH_LINE, plot->palette->text);
    }
}

void
fp_time_plot_paint_calls (FpTimePlot *plot, FpTimeRow last, gint64 index, guint32 first)
{
  const FpLaneSummary *lane = &plot->track->thread->lanes.data[last.lane];
  const int height = plot->scene->row_height - 1;

  measure_calls (plot, lane, last.depth);
  for (guint32 depth = last.depth; depth >= first; depth--, index--)
    {
      const int top = fp_time_scene_get_row_top (plot->scene, index);
      const gboolean is_more = depth == last.depth && last.kind == FP_ROW_MORE;

      set_calls (plot, lane->stacks, depth);
      fp_time_plot_veil (plot, plot->line);
      fp_time_plot_clear_around (plot, top, 0, is_more ? FP_STATE_BAR_HEIGHT : height);
      fp_time_canvas_fill_columns (plot->canvas, plot->line, plot->backdrop, top,
                                   is_more ? FP_STATE_BAR_HEIGHT : height);
      if (plot->scene->matches != NULL && !is_more)
        underline_matches (plot, top + height);
      for (gsize i = 0; !is_more && i < plot->runs.len; i++)
        {
          const FpColumnRun *run = &plot->runs.data[i];
          fp_time_plot_write_label (
              plot, run, fp_time_model_get_function_name (plot->model, plot->track, run->index),
              plot->line[run->left], top + height / 2.0,
              plot->veiled[run->left + FP_TIME_LABEL_PADDING]);
        }
    }
}
