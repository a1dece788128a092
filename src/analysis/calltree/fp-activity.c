#include "calltree/fp-activity.h"

#define LAST_BIN (FP_ACTIVITY_N_BINS - 1)

static __int128
get_length (const FpActivity *activity)
{
  return MAX ((__int128)activity->range.to - activity->range.from, 1);
}

static guint
find_bin (const FpActivity *activity, FpTime time)
{
  const __int128 bin
      = ((__int128)time - activity->range.from) * FP_ACTIVITY_N_BINS / get_length (activity);

  return CLAMP (bin, 0, LAST_BIN);
}

/* The first time that lies in a later bin. */
static FpTime
get_bin_end (const FpActivity *activity, guint bin)
{
  if (bin == LAST_BIN)
    return FP_TIME_MAX;
  return activity->range.from + (get_length (activity) * (bin + 1) + LAST_BIN) / FP_ACTIVITY_N_BINS;
}

/* One search for each bin that is not empty, so the cost does not follow the events. */
static void
count_events (FpActivity *activity, const FpClock *clock, const FpTime *times, gsize n)
{
  for (gsize i = 0; i < n;)
    {
      const guint bin = find_bin (activity, fp_clock_to_reference (clock, times[i]));
      const FpTime last = bin == LAST_BIN
                              ? FP_TIME_MAX
                              : fp_clock_from_reference (clock, get_bin_end (activity, bin) - 1);
      const gsize count = 1 + fp_times_find_after (times + i + 1, n - i - 1, last);

      activity->bins[bin] += count;
      i += count;
    }
}

static void
add_stretch (FpActivity *activity, FpTime from, FpTime to)
{
  /* A loaded range has states on either side of it. */
  from = MAX (from, activity->range.from);
  to = MIN (to, activity->range.to);
  for (guint bin = find_bin (activity, from); from < to; bin++)
    {
      const FpTime end = MIN (to, get_bin_end (activity, bin));

      activity->bins[bin] += end - from;
      from = end;
    }
}

static void
add_cpu_time (FpActivity *activity, const FpClock *clock, const FpThread *thread)
{
  const FpStates *states = &thread->states;

  for (gsize i = 0; i < states->times.len; i++)
    if (fp_state_is_on_cpu (states->changes.data[i].state))
      {
        const FpTime end = i + 1 < states->times.len ? states->times.data[i + 1] : thread->life.to;
        add_stretch (activity, fp_clock_to_reference (clock, states->times.data[i]),
                     fp_clock_to_reference (clock, end));
      }
}

static void
add_thread (FpActivity *activity, const FpClock *clock, const FpThread *thread)
{
  switch (activity->kind)
    {
    case FP_ACTIVITY_CPU:
      if (thread->tid != 0) /* the idle task */
        add_cpu_time (activity, clock, thread);
      break;
    case FP_ACTIVITY_CALLS:
      for (gsize i = 0; i < thread->lanes.len; i++)
        count_events (activity, clock, thread->lanes.data[i].times.data,
                      thread->lanes.data[i].times.len);
      break;
    case FP_ACTIVITY_SAMPLES:
      count_events (activity, clock, thread->samples.times.data, thread->samples.times.len);
      break;
    }
}

static void
mark_losses (FpActivity *activity, const FpHost *host)
{
  for (gsize i = 0; i < host->capture->losses.len; i++)
    {
      const FpRange range = host->capture->losses.data[i].range;
      const FpRange whole = host->capture->range;
      const guint first = find_bin (
          activity, fp_clock_to_reference (&host->clock, CLAMP (range.from, whole.from, whole.to)));
      const guint last = find_bin (
          activity, fp_clock_to_reference (&host->clock, CLAMP (range.to, whole.from, whole.to)));

      for (guint bin = first; bin <= last; bin++)
        activity->lost[bin] = TRUE;
    }
}

FpActivity *
fp_activity_new (const FpRecording *recording,
                 const FpThreadId *threads,
                 gsize n_threads,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autofree FpActivity *activity = g_new0 (FpActivity, 1);

  activity->range = recording->range;
  activity->kind = recording->has_states  ? FP_ACTIVITY_CPU
                   : recording->has_calls ? FP_ACTIVITY_CALLS
                                          : FP_ACTIVITY_SAMPLES;
  for (gsize i = 0; i < n_threads; i++)
    {
      const FpThreadInfo *thread = &recording->threads.data[threads[i]];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      add_thread (activity, &recording->hosts.data[thread->host].clock, thread->data);
    }
  for (gsize i = 0; i < recording->hosts.len; i++)
    mark_losses (activity, &recording->hosts.data[i]);
  return g_steal_pointer (&activity);
}
