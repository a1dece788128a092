#include "calltree/fp-durations.h"
#include "timeline/fp-call-iter.h"

#include <math.h>

typedef struct
{
  const FpRecording *recording;
  FpFunctionId function;
  GCancellable *cancellable;
  void (*visit) (const FpCall *call, gpointer data);
  gpointer data;
  FpRange range;
} Scan;

typedef struct
{
  FpStackId stack;
  FpTime start;
} OpenCall;

static void
end_call (const Scan *scan, FpThreadId thread, FpTime start, FpTime end)
{
  if (start < scan->range.to && (end > scan->range.from || start >= scan->range.from))
    scan->visit (&(FpCall){ { MAX (start, scan->range.from), MIN (end, scan->range.to) }, thread },
                 scan->data);
}

static void
scan_lane (const Scan *scan, FpThreadId thread, const FpLane *lane)
{
  const guint32 index = scan->recording->threads.data[thread].host;
  const FpHost *host = &scan->recording->hosts.data[index];
  const FpFunctionId *functions = fp_functions_get_by_frame (scan->recording->functions, index);
  FP_COLUMN (OpenCall) open = { 0 };
  const gsize end = fp_times_find_after (lane->times.data, lane->times.len,
                                         fp_clock_from_reference (&host->clock, scan->range.to));
  g_auto (FpCallIter) iter = { 0 };

  fp_call_iter_init (&iter, host->capture, lane, 0, end);
  for (gsize i = 0; fp_call_iter_next (&iter) && !fp_poll_cancelled (i, scan->cancellable, NULL);
       i++)
    {
      if (functions[host->capture->stacks.data[iter.stack].frame] != scan->function)
        continue;

      const FpTime time = iter.is_cut
                              ? scan->range.to
                              : fp_clock_to_reference (&host->clock, fp_call_iter_get_time (&iter));
      if (iter.is_start && iter.is_recorded)
        FP_COLUMN_APPEND (open, (OpenCall){ iter.stack, time });
      else if (!iter.is_start && open.len > 0 && FP_COLUMN_LAST (open).stack == iter.stack)
        end_call (scan, thread, open.data[--open.len].start, time);
    }
  FP_COLUMN_CLEAR (open);
}

static gboolean
scan_calls (Scan scan, const FpTreeQuery *query, GError **error)
{
  const gsize n_threads = query->threads != NULL ? query->n_threads : scan.recording->threads.len;

  scan.range = query->range;
  if (scan.range.to >= scan.recording->range.to)
    scan.range.to = FP_TIME_MAX;
  for (gsize i = 0; i < n_threads; i++)
    {
      const FpThreadId id = query->threads != NULL ? query->threads[i] : i;
      const FpThread *thread = scan.recording->threads.data[id].data;

      for (gsize lane = 0; lane < thread->lanes.len; lane++)
        scan_lane (&scan, id, &thread->lanes.data[lane]);
    }
  return !g_cancellable_set_error_if_cancelled (scan.cancellable, error);
}

static gint64
get_duration (const FpCall *call)
{
  return call->range.to - call->range.from;
}

static void
count_call (const FpCall *call, gpointer data)
{
  FpDurationBins *histogram = data;

  histogram->counts[fp_times_find_after (histogram->edges + 1, histogram->n_bins - 1,
                                         get_duration (call))]++;
}

gboolean
fp_duration_bins_fill (FpDurationBins *histogram,
                       const FpRecording *recording,
                       const FpTreeQuery *query,
                       FpFunctionId function,
                       const FpStatistic *statistic,
                       GCancellable *cancellable,
                       GError **error)
{
  const double least = (double)MAX (statistic->min, 1);
  const double most = (double)statistic->max;
  const guint n_wanted
      = CLAMP ((guint)(4 * sqrt ((double)statistic->count)), 12, FP_MAX_DURATION_BINS);

  /* On an even scale, one slow call would squeeze all the others into the first bin. */
  *histogram = (FpDurationBins){ .is_logarithmic = most > 10 * least, .edges = { statistic->min } };
  for (guint i = 1; i < n_wanted; i++)
    {
      const double part = (double)i / n_wanted;
      const gint64 edge = (gint64)(histogram->is_logarithmic ? least * pow (most / least, part)
                                                             : least + (most - least) * part);

      if (edge > histogram->edges[histogram->n_bins] && edge <= statistic->max)
        histogram->edges[++histogram->n_bins] = edge;
    }
  histogram->edges[++histogram->n_bins] = statistic->max + 1;
  return scan_calls ((Scan){ recording, function, cancellable, count_call, histogram }, query,
                     error);
}

typedef struct
{
  GArray *calls;
  FpRange durations;
  guint limit;
} Longest;

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return (get_duration (a) < get_duration (b)) - (get_duration (a) > get_duration (b));
}

static void
keep_longest (Longest *longest)
{
  g_array_sort (longest->calls, compare_longest_first);
  if (longest->calls->len <= longest->limit)
    return;
  longest->durations.from
      = get_duration (&g_array_index (longest->calls, FpCall, longest->limit)) + 1;
  g_array_set_size (longest->calls, longest->limit);
}

static void
collect_call (const FpCall *call, gpointer data)
{
  Longest *longest = data;

  if (get_duration (call) < longest->durations.from || get_duration (call) >= longest->durations.to)
    return;
  g_array_append_vals (longest->calls, call, 1);
  if (longest->calls->len > 2 * longest->limit)
    keep_longest (longest);
}

GArray *
fp_list_calls (const FpRecording *recording,
               const FpTreeQuery *query,
               FpFunctionId function,
               FpRange durations,
               guint limit,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FpCall));
  Longest longest = { calls, durations, limit };

  if (!scan_calls ((Scan){ recording, function, cancellable, collect_call, &longest }, query,
                   error))
    return NULL;
  keep_longest (&longest);
  return g_steal_pointer (&calls);
}
