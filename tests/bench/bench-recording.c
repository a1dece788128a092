/* Usage: bench-recording TRACE
 * Times what follows a load, and prints a line "NAME SECONDS" for each figure. */
#include "critpath/fp-path-summary.h"
#include "load/fp-load.h"
#include "paint/flame/fp-flame-paint.h"
#include "paint/timeline/fp-time-graph-paint.h"

#define WIDTH 1600
#define HEIGHT 900
#define FRAMES_PER_ZOOM 41
#define N_QUERIES 5

static double
now (void)
{
  return (double)g_get_monotonic_time () / G_USEC_PER_SEC;
}

static int
compare (gconstpointer a, gconstpointer b)
{
  return FP_COMPARE (*(const double *)a, *(const double *)b);
}

/* Of a zoom's frames the median counts, and of the zooms the worst. */
typedef struct
{
  GArray *times;
  double worst_median;
} Frames;

static void
add_frame (Frames *frames, double start, cairo_surface_t *image)
{
  cairo_surface_destroy (image);

  const double time = now () - start;
  g_array_append_val (frames->times, time);
  if (frames->times->len % FRAMES_PER_ZOOM == 0)
    {
      double *zoom = &g_array_index (frames->times, double, frames->times->len - FRAMES_PER_ZOOM);

      qsort (zoom, FRAMES_PER_ZOOM, sizeof *zoom, compare);
      frames->worst_median = MAX (frames->worst_median, zoom[FRAMES_PER_ZOOM / 2]);
    }
}

static void
print_frames (const char *name, const Frames *frames)
{
  g_array_sort (frames->times, compare);
  g_print ("%s-median %g\n%s-p99 %g\n", name, frames->worst_median, name,
           g_array_index (frames->times, double, (gsize)frames->times->len * 99 / 100));
}

/* Each frame is at another place, so that none finds its events in the cache. */
static void
time_time_graph (FpRecording *recording, FpLabelCache *labels)
{
  g_autoptr (FpTimeModel) model = fp_time_model_new (recording, &(FpTimeQuery){ 0 }, NULL, NULL);
  g_autoptr (FpTimeRows) rows = fp_time_rows_new (model, NULL);
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  FpTimeScene scene = { rows,           fp_palette_get (FALSE), labels, .mark = FP_RANGE_ALL,
                        .width = WIDTH, .height = HEIGHT };
  const gint64 length = model->range.to - model->range.from;
  Frames frames = { times };

  fp_time_scene_arrange (&scene);
  for (gint64 span = length; span >= FP_TIME_MIN_VIEW; span /= 8)
    for (int i = 0; i < FRAMES_PER_ZOOM; i++)
      {
        const FpTime from = model->range.from + (length - span) / FRAMES_PER_ZOOM * i;
        const double start = now ();

        scene.view = (FpRange){ from, from + span };
        add_frame (&frames, start, fp_time_graph_render (&scene, 1));
      }
  print_frames ("time-graph", &frames);
}

static void
time_flame_graph (const FpFlameLayout *layout, FpLabelCache *labels)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  FpFlameScene scene = { layout, .style.palette = fp_palette_get (FALSE), .width = WIDTH,
                         .height = HEIGHT, .row_height = fp_flame_get_row_height (labels) };
  const gint64 total = fp_flame_layout_get_total (layout);
  Frames frames = { times };

  for (gint64 span = total; span >= 1; span /= 8)
    for (int i = 0; i < FRAMES_PER_ZOOM; i++)
      {
        const double start = now ();

        scene.extent = (FpFlameExtent){ (total - span) / FRAMES_PER_ZOOM * i, 0, (double)span };
        add_frame (&frames, start, fp_flame_render (&scene, labels, 1));
      }
  print_frames ("flame-graph", &frames);
}

static FpFlameLayout *
lay_out (FpRecording *recording, FpRange range, GCancellable *cancellable)
{
  g_autoptr (FpCallTree) tree = fp_aggregate (
      recording, &(FpTreeQuery){ range, FP_GROUP_THREAD, .costs_only = TRUE }, cancellable, NULL);
  g_autoptr (FpMetric) metric = fp_metric_new_for_type (recording, 0);

  return tree != NULL ? fp_flame_layout_new (tree, metric, NULL, cancellable, NULL) : NULL;
}

/* Nearly all of the trace, and all threads, is the dearest question. */
static void
time_queries (FpRecording *recording)
{
  double times[N_QUERIES];

  for (int i = 0; i < N_QUERIES; i++)
    {
      const double start = now ();
      g_autoptr (FpFlameLayout) layout = lay_out (
          recording, (FpRange){ recording->range.from + i + 1, recording->range.to - 1 }, NULL);

      times[i] = now () - start;
      g_assert_nonnull (layout);
    }
  /* The first leaves sums behind, which the others use. */
  g_print ("first-query %g\n", times[0]);
  qsort (times, N_QUERIES, sizeof *times, compare);
  g_print ("query %g\n", times[N_QUERIES / 2]);
}

static void
time_paths (FpRecording *recording)
{
  double slowest = 0;

  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    {
      const double start = now ();
      g_autoptr (FpCriticalPath) path
          = fp_critical_path_new (recording, thread, FP_RANGE_ALL, NULL, NULL);
      g_autoptr (FpPathSummary) summary
          = path != NULL ? fp_path_summary_new (path, NULL, NULL) : NULL;

      if (summary != NULL)
        slowest = MAX (slowest, now () - start);
    }
  g_print ("path %g\n", slowest);
}

typedef struct
{
  const FpLoadOptions *options;
  GCancellable *cancellable;
} Work;

static gpointer
load_and_lay_out (gpointer data)
{
  const Work *work = data;
  g_autoptr (FpRecording) recording = fp_load (work->options, NULL, work->cancellable, NULL);

  if (recording != NULL)
    {
      FpFlameLayout *layout = lay_out (recording, FP_RANGE_ALL, work->cancellable);
      g_clear_pointer (&layout, fp_flame_layout_unref);
    }
  return NULL;
}

/* Cancels at five points spread over the way from the file to the flame graph. */
static void
time_cancelling (const FpLoadOptions *options, double whole)
{
  double slowest = 0;

  for (int tenths = 1; tenths < 10; tenths += 2)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      Work work = { options, cancellable };
      GThread *worker = g_thread_new ("worker", load_and_lay_out, &work);

      g_usleep ((gulong)(whole * G_USEC_PER_SEC * tenths / 10));

      const double start = now ();
      g_cancellable_cancel (cancellable);
      g_thread_join (worker);
      slowest = MAX (slowest, now () - start);
    }
  g_print ("cancel %g\n", slowest);
}

int
main (int argc, char **argv)
{
  const FpLoadOptions options = { .paths = (const char *const *)argv + 1 };
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  g_autoptr (GError) error = NULL;
  const double start = now ();
  g_autoptr (FpRecording) recording = fp_load (&options, NULL, NULL, &error);

  g_assert_no_error (error);
  g_print ("load %g\n", now () - start);

  g_autoptr (FpFlameLayout) layout = lay_out (recording, FP_RANGE_ALL, NULL);
  const double whole = now () - start;

  time_queries (recording);
  time_flame_graph (layout, labels);
  time_time_graph (recording, labels);
  if (recording->has_states)
    time_paths (recording);
  time_cancelling (&options, whole);
  return EXIT_SUCCESS;
}
