/* Usage: benchmark-path TRACE
 * Times every thread's path and its summary, as a share of the time that the load took. */
#include "critpath/fp-path-summary.h"
#include "readers/fp-load.h"

#define TARGET 0.1

int
main (int argc, char **argv)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (FpRecording) recording
      = fp_load (&(FpLoadOptions){ .paths = (const char *const *)argv + 1 }, NULL, NULL, &error);
  const double load = g_timer_elapsed (timer, NULL);
  double slowest = 0;
  gsize most_spans = 0;

  if (recording == NULL)
    {
      g_printerr ("%s\n", error->message);
      return EXIT_FAILURE;
    }
  for (FpThreadId thread = 0; thread < recording->threads.len; thread++)
    {
      g_timer_start (timer);

      g_autoptr (FpCriticalPath) path
          = fp_critical_path_new (recording, thread, FP_RANGE_ALL, NULL, NULL);
      g_autoptr (FpPathSummary) summary
          = path != NULL ? fp_path_summary_new (path, NULL, NULL) : NULL;
      if (summary == NULL)
        continue;

      const double elapsed = g_timer_elapsed (timer, NULL);
      slowest = MAX (slowest, elapsed);
      most_spans = MAX (most_spans, path->spans.len);
    }
  g_print ("load: %.3f s for %" G_GUINT64_FORMAT " events\n", load, recording->n_events);
  g_print ("slowest of %zu paths: %.4f s, %.4f of the load (target %.1f); longest: %zu spans\n",
           recording->threads.len, slowest, slowest / load, TARGET, most_spans);
  return most_spans > 0 && slowest < TARGET * load ? EXIT_SUCCESS : EXIT_FAILURE;
}
