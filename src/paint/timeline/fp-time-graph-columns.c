#include "paint/timeline/fp-time-graph-columns.h"

#define VEIL 0.72

void
fp_time_plot_veil (const FpTimePlot *plot, FpColor *colors)
{
  if (fp_time_plot_has_overlay (plot))
    for (int x = 0; x < plot->width; x++)
      if (plot->veiled[x])
        colors[x] = fp_color_mix (colors[x], plot->backdrop[x], VEIL);
}

void
fp_time_plot_add_run (FpTimePlot *plot, int left, int right, gsize index)
{
  if (right - left >= FP_TIME_LABEL_WIDTH)
    FP_COLUMN_APPEND (plot->runs, (FpColumnRun){ left, right, index });
}

void
fp_time_plot_write_label (const FpTimePlot *plot,
                          const FpColumnRun *run,
                          const char *text,
                          FpColor fill,
                          double middle,
                          gboolean is_quiet)
{
  const FpColor ink = fp_palette_get_ink (plot->palette, fill, is_quiet ? 0.35 : 0);

  fp_time_canvas_write (plot->canvas, text, plot->scene->plot.x + run->left + FP_TIME_LABEL_PADDING,
                        middle, run->right - run->left - 1.5 * FP_TIME_LABEL_PADDING, ink);
}

/* Shapes lie on a whole backdrop, but no pixel is set twice. */
void
fp_time_plot_clear_around (const FpTimePlot *plot, int top, int first, int end)
{
  if (plot->canvas->pixels == NULL)
    first = end = 0;
  fp_time_canvas_fill_columns (plot->canvas, plot->backdrop, NULL, top, first);
  fp_time_canvas_fill_columns (plot->canvas, plot->backdrop, NULL, top + end,
                               plot->scene->row_height - end);
}

static void
set_bar_line (FpColor *restrict line,
              const FpColor *restrict bars,
              const FpColor *restrict fills,
              const guint8 *restrict heights,
              int width,
              guint8 level)
{
  for (int x = 0; x < FP_TIME_WHOLE_CHUNKS (width); x++)
    line[x] = fills[x] ^ ((fills[x] ^ bars[x]) & -(FpColor)(heights[x] > level));
}

void
fp_time_plot_fill_bars (FpTimePlot *plot, int top, int height)
{
  gboolean ends_at[G_MAXUINT8 + 1] = { FALSE };

  for (int x = 0; x < plot->width; x++)
    ends_at[plot->bar_heights[x]] = TRUE;
  for (int low = 0, high = 1; high <= height; high++)
    {
      if (high < height && (high > G_MAXUINT8 || !ends_at[high]))
        continue;
      set_bar_line (plot->line, plot->bars, plot->fills, plot->bar_heights, plot->width, low);
      fp_time_canvas_fill_columns (plot->canvas, plot->line, plot->backdrop, top + height - high,
                                   high - low);
      low = high;
    }
}
