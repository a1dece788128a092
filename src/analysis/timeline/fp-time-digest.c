#include "timeline/fp-time-digest.h"

static int
compare_losses (gconstpointer a, gconstpointer b)
{
  const FpTime from_a = ((const FpLoss *)a)->range.from;
  const FpTime from_b = ((const FpLoss *)b)->range.from;

  return (from_a > from_b) - (from_a < from_b);
}

static void
merge_losses (FpHostDigest *digest, const FpHost *host)
{
  const FpCapture *capture = host->capture;
  g_autoptr (GArray) sorted = g_array_new (FALSE, FALSE, sizeof (FpLoss));

  g_array_sort (g_array_append_vals (sorted, capture->losses.data, capture->losses.len),
                compare_losses);
  digest->losses.data = g_new (FpLoss, sorted->len);
  digest->losses.capacity = sorted->len;
  for (guint i = 0; i < sorted->len; i++)
    {
      FpLoss loss = g_array_index (sorted, FpLoss, i);
      FpLoss *last = digest->losses.len > 0 ? &FP_COLUMN_LAST (digest->losses) : NULL;

      loss.range.from = fp_clock_to_reference (
          &host->clock, CLAMP (loss.range.from, capture->range.from, capture->range.to));
      loss.range.to = fp_clock_to_reference (
          &host->clock, CLAMP (loss.range.to, capture->range.from, capture->range.to));
      loss.range.to = MAX (loss.range.to, loss.range.from + 1);
      if (last == NULL || last->range.to <= loss.range.from)
        {
          digest->losses.data[digest->losses.len++] = loss;
          continue;
        }
      last->range.to = MAX (last->range.to, loss.range.to);
      last->n_events = last->n_events > 0 && loss.n_events > 0 ? last->n_events + loss.n_events : 0;
    }
  for (gsize i = 0; i < digest->losses.len; i++)
    FP_COLUMN_APPEND (digest->loss_ends, digest->losses.data[i].range.to);
}

static void
host_digest_init (FpHostDigest *digest, const FpRecording *recording, guint index)
{
  const FpHost *host = &recording->hosts.data[index];
  const FpCapture *capture = host->capture;

  digest->jumps = fp_stack_jumps_new (capture);
  digest->cpus = g_new (FpStateSummary, capture->cpus.len);
  for (gsize i = 0; i < capture->cpus.len; i++)
    fp_state_summary_init_cpu (&digest->cpus[i], &capture->cpus.data[i], capture->range.to);
  digest->gauges = g_new (FpGaugeSummary, capture->gauges.len);
  for (gsize i = 0; i < capture->gauges.len; i++)
    fp_gauge_summary_init (&digest->gauges[i], &capture->gauges.data[i]);
  merge_losses (digest, host);
}

static gpointer
digest_new (const FpRecording *recording)
{
  FpTimeDigest *digest = g_new (FpTimeDigest, 1);

  *digest = (FpTimeDigest){ recording, g_new0 (FpHostDigest, recording->hosts.len),
                            g_new0 (FpThreadDigest *, recording->threads.len) };
  for (guint i = 0; i < recording->hosts.len; i++)
    host_digest_init (&digest->hosts[i], recording, i);
  return digest;
}

static void
thread_digest_free (FpThreadDigest *thread)
{
  fp_state_summary_clear (&thread->states);
  for (gsize i = 0; i < thread->lanes.len; i++)
    fp_lane_summary_clear (&thread->lanes.data[i]);
  FP_COLUMN_CLEAR (thread->lanes);
  g_free (thread);
}

static void
digest_free (gpointer data)
{
  FpTimeDigest *digest = data;

  for (gsize i = 0; i < digest->recording->threads.len; i++)
    g_clear_pointer (&digest->threads[i], thread_digest_free);
  for (gsize i = 0; i < digest->recording->hosts.len; i++)
    {
      FpHostDigest *host = &digest->hosts[i];

      for (gsize cpu = 0; cpu < digest->recording->hosts.data[i].capture->cpus.len; cpu++)
        fp_state_summary_clear (&host->cpus[cpu]);
      for (gsize gauge = 0; gauge < digest->recording->hosts.data[i].capture->gauges.len; gauge++)
        fp_gauge_summary_clear (&host->gauges[gauge]);
      g_free (host->gauges);
      g_free (host->cpus);
      g_free (host->jumps);
      FP_COLUMN_CLEAR (host->losses);
      FP_COLUMN_CLEAR (host->loss_ends);
    }
  g_free (digest->threads);
  g_free (digest->hosts);
  g_free (digest);
}

FpTimeDigest *
fp_time_digest_get (const FpRecording *recording)
{
  static const FpSummaryKind kind = { digest_new, digest_free };

  return fp_recording_get_summary (recording, &kind);
}

static void
add_lane (FpThreadDigest *digest, const FpCapture *capture, const FpLane *lane)
{
  FpLaneSummary summary;

  fp_lane_summary_init (&summary, capture, lane);
  if (summary.max_depth > 0)
    FP_COLUMN_APPEND (digest->lanes, summary);
  else
    fp_lane_summary_clear (&summary);
}

const FpThreadDigest *
fp_time_digest_get_thread (FpTimeDigest *digest, FpThreadId thread)
{
  if (g_once_init_enter (&digest->threads[thread]))
    {
      const FpThreadInfo *info = &digest->recording->threads.data[thread];
      const FpCapture *capture = digest->recording->hosts.data[info->host].capture;
      FpThreadDigest *made = g_new0 (FpThreadDigest, 1);

      fp_state_summary_init (&made->states, &info->data->states, capture->range.to);
      for (gsize i = 0; i < info->data->lanes.len; i++)
        add_lane (made, capture, &info->data->lanes.data[i]);
      if (made->lanes.len == 0)
        add_lane (made, capture, &info->data->inferred);
      g_once_init_leave (&digest->threads[thread], made);
    }
  return digest->threads[thread];
}

gsize
fp_host_digest_find_loss (const FpHostDigest *host, FpTime time)
{
  return fp_times_find_after (host->loss_ends.data, host->loss_ends.len, time);
}
