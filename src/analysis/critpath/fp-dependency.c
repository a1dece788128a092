#include "critpath/fp-dependency.h"

/* An estimated correction can leave a message slightly inverted. Past this, the clocks disagree,
 * and what the sender seems to do during the wait is something else. */
#define MAX_INVERSION 1000000

#define MAX_SKIPPED_WAKEUPS 64

static const FpDelivery *
find_delivery (const FpRecording *recording, FpThreadId thread, gsize wakeup)
{
  const guint32 number = recording->threads.data[thread].host;
  const FpHost *host = &recording->hosts.data[number];
  const guint32 packet
      = fp_network_find_cause (&host->capture->network, thread - host->first_thread, wakeup);

  return packet != FP_NONE && recording->sync != NULL
             ? fp_sync_find_delivery (recording->sync, number, packet)
             : NULL;
}

FpDependency
fp_dependency_of_wakeup (const FpRecording *recording, FpThreadId thread, gsize wakeup)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpHost *host = &recording->hosts.data[info->host];
  const FpWakeup *event = &info->data->wakeups.data[wakeup];
  const FpTime arrived = fp_clock_to_reference (&host->clock, event->time);
  const FpDelivery *delivery = find_delivery (recording, thread, wakeup);

  if (delivery == NULL)
    return (FpDependency){ event->waker != FP_NONE ? host->first_thread + event->waker : FP_NONE,
                           arrived, arrived, .evidence = event->evidence };

  const FpHost *source = &recording->hosts.data[delivery->host];
  const FpTime sent = fp_clock_to_reference (&source->clock, delivery->time);
  return (FpDependency){ source->first_thread + delivery->thread,
                         sent - MAX_INVERSION > arrived ? FP_TIME_MIN : sent, arrived,
                         .is_packet = TRUE };
}

FpTime
fp_find_birth (const FpRecording *recording, FpThreadId thread)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpHost *host = &recording->hosts.data[info->host];
  const FpStates *states = &info->data->states;

  if (!host->capture->is_partial)
    return info->life.from;
  return fp_clock_to_reference (&host->clock,
                                info->data->creator != FP_NONE && states->times.len > 0
                                    ? states->times.data[0]
                                    : host->capture->whole_range.from);
}

FpDependency
fp_dependency_of_birth (const FpRecording *recording, FpThreadId thread)
{
  const FpThreadInfo *info = &recording->threads.data[thread];

  if (info->data->creator == FP_NONE)
    return (FpDependency){ FP_NONE, FP_TIME_MIN, FP_TIME_MIN };

  const FpTime birth = fp_find_birth (recording, thread);
  return (FpDependency){ recording->hosts.data[info->host].first_thread + info->data->creator,
                         birth, birth };
}

gsize
fp_count_wakeups (const FpRecording *recording, FpThreadId thread, FpTime time)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpTime own = fp_clock_from_reference (&recording->hosts.data[info->host].clock, time);
  gsize first = 0;

  for (gsize end = info->data->wakeups.len; first < end;)
    {
      const gsize middle = first + (end - first) / 2;

      if (info->data->wakeups.data[middle].time <= own)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

FpDependency
fp_dependency_find_before (const FpRecording *recording, FpThreadId thread, FpTime time)
{
  const gsize end = fp_count_wakeups (recording, thread, time);
  FpDependency found = { FP_NONE };

  for (gsize i = 1; i <= MIN (end, MAX_SKIPPED_WAKEUPS) && found.source == FP_NONE; i++)
    found = fp_dependency_of_wakeup (recording, thread, end - i);
  return found;
}

FpDependency
fp_dependency_find_after (const FpRecording *recording, FpThreadId thread, FpTime time)
{
  const gsize first = fp_count_wakeups (recording, thread, time);
  const gsize n_later = recording->threads.data[thread].data->wakeups.len - first;
  FpDependency found = { FP_NONE };

  for (gsize i = 0; i < MIN (n_later, MAX_SKIPPED_WAKEUPS) && found.source == FP_NONE; i++)
    found = fp_dependency_of_wakeup (recording, thread, first + i);
  return found;
}
