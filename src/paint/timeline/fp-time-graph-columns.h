/* What the painters of a time graph's rows share: the columns of pixels of the row in hand. */
#pragma once

#include "paint/timeline/fp-time-graph-canvas.h"

#define FP_TIME_LABEL_WIDTH 36
#define FP_TIME_LABEL_PADDING 4

/* One column of a lane. */
typedef struct
{
  FpStackId stack; /* at its end */
  FpStackId deepest;
  guint32 kept;
} FpCallColumn;

/* Columns that one item fills. */
typedef struct
{
  int left;
  int right;
  gsize index;
} FpColumnRun;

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

  /* For each column, and `edges` for one more. Colours and bytes come in whole chunks. */
  FpTime *edges;
  FpTime *host_edges; /* on the clock of `host` */
  FpColor *backdrop;  /* the grid, tinted where `host` lost events */
  guint8 *veiled;     /* where `track` is not on the path */
  FpColor *fills;
  FpColor *bars;
  guint8 *bar_heights;
  FpColor *line;
  FpCallColumn *calls;
  gsize *n_steps; /* before each edge */

  guint32 host;
  const FpTrack *track;
  FP_COLUMN (FpColumnRun) runs; /* of the row in hand: those wide enough for a label */
} FpTimePlot;

static inline int
fp_time_plot_get_x (const FpTimePlot *plot, FpTime time)
{
  return fp_time_axis_get_x (&plot->axis, time);
}

static inline gboolean
fp_time_plot_has_overlay (const FpTimePlot *plot)
{
  return plot->model->path_time > 0 && plot->track->kind == FP_TRACK_THREAD;
}

/* Fades the columns where the track is not on the path. */
void fp_time_plot_veil (const FpTimePlot *plot, FpColor *colors);

/* Keeps the run if it has room for a label. */
void fp_time_plot_add_run (FpTimePlot *plot, int left, int right, gsize index);
void fp_time_plot_write_label (const FpTimePlot *plot,
                               const FpColumnRun *run,
                               const char *text,
                               FpColor fill,
                               double middle,
                               gboolean is_quiet);

/* Draws the backdrop of the row at `top`, whose lines from `first` to before `end` are about to be
 * filled. */
void fp_time_plot_clear_around (const FpTimePlot *plot, int top, int first, int end);

/* Draws `bars`, as high as `bar_heights`, in front of `fills`. */
void fp_time_plot_fill_bars (FpTimePlot *plot, int top, int height);
