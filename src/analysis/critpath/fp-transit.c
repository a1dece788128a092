#include "critpath/fp-transit.h"

/* An estimated correction can leave a message slightly inverted. Past this, the clocks disagree,
 * and what the sender seems to do during the wait is something else. */
#define MAX_INVERSION 1000000

FpTransit
fp_find_transit (const FpRecording *recording, FpThreadId thread, guint32 wakeup)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpHost *host = &recording->hosts.data[info->host];
  const guint32 packet
      = fp_network_find_cause (&host->capture->network, thread - host->first_thread, wakeup);
  const FpDelivery *delivery = packet != FP_NONE && recording->sync != NULL
                                   ? fp_sync_find_delivery (recording->sync, info->host, packet)
                                   : NULL;

  if (delivery == NULL)
    return (FpTransit){ FP_NONE };

  const FpHost *source = &recording->hosts.data[delivery->host];
  const FpTime sent = fp_clock_to_reference (&source->clock, delivery->time);
  const FpTime woken = fp_clock_to_reference (&host->clock, info->data->wakeups.data[wakeup].time);
  /* Then all of the wait is left as transit. */
  return (FpTransit){ source->first_thread + delivery->thread,
                      sent - MAX_INVERSION > woken ? FP_TIME_MIN : sent };
}
