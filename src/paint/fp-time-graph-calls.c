#include "paint/fp-time-graph-calls.h"

#define GAP_WIDTH 4 /* a narrower box has no gap after it */
#define LOOK_AHEAD 6

static void
measure_calls (FpTimePlot *plot, const FpLaneSummary *summary, guint32 max_depth)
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
          plot->calls[x] = (FpCallColumn){ stack, FP_EMPTY_STACK, G_MAXUINT32 };
          continue;
        }
      fp_lane_summary_prefetch (summary, n[MIN (x + LOOK_AHEAD, plot->width)]);

      const FpDepths depths = fp_lane_summary_measure (summary, n[x], n[x + 1]);
      stack = fp_stack_cut (summary->stacks, jumps, steps[n[x + 1] - 1].stack, max_depth);
      plot->calls[x]
          = (FpCallColumn){ stack, fp_stack_cut (summary->stacks, jumps, depths.deepest, max_depth),
                            depths.kept };
    }
}

/* A column is solid where a call is open at its end, so that as many are solid as the depth is
 * busy, and faint where the depth was only reached. Leaves the columns cut for the row above. */
static void
set_calls (FpTimePlot *plot, const FpStack *stacks, guint32 depth)
{
  const guint8 *tints = plot->model->digest->hosts[plot->host].frame_tints;

  plot->runs.len = 0;
  for (int left = 0, right; left < plot->width; left = right)
    {
      FpCallColumn *column = &plot->calls[left];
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
          fp_time_plot_add_run (plot, left, right, id);
        }
      for (int x = left; x < right; x++)
        if (stacks[plot->calls[x].deepest].depth == depth)
          plot->calls[x].deepest = stacks[plot->calls[x].deepest].parent;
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
      fp_time_canvas_fill_columns (plot->canvas, plot->line, plot->backdrop, top,
                                   is_more ? FP_TIME_WAIT_BAR : height);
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
