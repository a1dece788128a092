/* Times frames of 1600 by 900 pixels of a trace's time graph, from the whole trace to nanoseconds,
 * beside a frame that is only cleared. Usage: bench-time-graph PATH… */
#include "paint/fp-time-graph-paint.h"
#include "readers/fp-load.h"

#include <time.h>

#define WIDTH 1600
#define HEIGHT 900
#define N_FRAMES 41

static double
get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int
compare (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cairo_surface_t *
clear (const FpTimeScene *scene, int scale)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (image);

  cairo_paint (cr);
  cairo_destroy (cr);
  return image;
}

/* Every frame is at another place, so that none finds its events in the cache. */
static void
time_frames (FpTimeScene *scene,
             gint64 span,
             cairo_surface_t *(*render) (const FpTimeScene *, int),
             double *times)
{
  const FpRange whole = scene->model->range;

  for (int i = 0; i < N_FRAMES; i++)
    {
      const FpTime from = whole.from + (whole.to - whole.from - span) / N_FRAMES * i;
      const double start = get_cpu_ms ();

      scene->view = (FpRange){ from, from + span };
      cairo_surface_destroy (render (scene, 1));
      times[i] = get_cpu_ms () - start;
    }
  qsort (times, N_FRAMES, sizeof *times, compare);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FpRecording) recording
      = fp_load (&(FpLoadOptions){ (const char *const *)argv + 1 }, NULL, NULL, &error);
  const double start = get_cpu_ms ();
  g_autoptr (FpTimeModel) model
      = recording != NULL ? fp_time_model_new (recording, &(FpTimeQuery){ 0 }, NULL, &error) : NULL;

  if (model == NULL)
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }
  g_print ("model: %.1f ms of CPU time\n", get_cpu_ms () - start);

  g_autoptr (FpTimeRows) rows = fp_time_rows_new (model, NULL);
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  FpTimeScene scene = { rows,           fp_palette_get (FALSE), labels, .mark = FP_RANGE_ALL,
                        .width = WIDTH, .height = HEIGHT };
  double times[N_FRAMES];

  fp_time_scene_arrange (&scene);
  time_frames (&scene, 1, clear, times);

  const double baseline = times[N_FRAMES / 2];
  for (gint64 span = model->range.to - model->range.from; span >= FP_TIME_MIN_VIEW; span /= 8)
    {
      time_frames (&scene, span, fp_time_graph_render, times);
      g_print ("%14" G_GINT64_FORMAT " ns shown: median %.2f ms (%.1f clears), worst %.2f ms\n",
               span, times[N_FRAMES / 2], times[N_FRAMES / 2] / baseline, times[N_FRAMES - 1]);
    }
  return 0;
}
