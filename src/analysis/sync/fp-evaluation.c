/* Statistics of the messages, before and after correction. It changes no clock. */
#include "sync/fp-sync-private.h"

/* Until finish_spread(), `deviation` holds the sum of squares. */
static void
add_to_spread (FpSpread *spread, double value)
{
  const double step = value - spread->mean;

  spread->least = spread->count > 0 ? fmin (spread->least, value) : value;
  spread->greatest = spread->count > 0 ? fmax (spread->greatest, value) : value;
  spread->mean += step / (double)++spread->count;
  spread->deviation += step * (value - spread->mean);
}

static void
finish_spread (FpSpread *spread)
{
  if (spread->count > 0)
    spread->deviation = sqrt (spread->deviation / (double)spread->count);
}

static void
add_to_histogram (FpHistogram *histogram, double time)
{
  if (time >= 0)
    histogram->counts[(gsize)fmin (
        fmax (0, (log10 (fmax (time, 1)) - FP_FIRST_DECADE) * FP_BINS_PER_DECADE),
        FP_N_BINS - 1)]++;
}

static double
get_delay (const FpSync *sync, const FpHostPair *pair, FpClockPoint point, FpStage stage)
{
  return (double)(stage == FP_AFTER ? fp_sync_get_delay (sync, pair, point)
                                    : point.at[1] - point.at[0]);
}

static void
evaluate_messages (const FpSyncDraft *draft,
                   FpHostPair *pair,
                   guint sender,
                   const FpRoundTrips *round_trips)
{
  FpDirection *direction = &pair->directions[sender];
  const FpPacketFlow *flows = draft->captures[pair->hosts[sender]]->network.flows.data;

  direction->known_round_trip = -1;
  for (gsize i = 0; i < direction->messages.len; i++)
    {
      const FpMessage *message = &direction->messages.data[i];
      const gint64 known = round_trips != NULL
                               ? fp_round_trips_find (round_trips, &flows[message->flow],
                                                      pair->hosts[sender], pair->hosts[!sender])
                               : -1;

      direction->n_without_round_trip += known < 0;
      if (known >= 0 && (direction->known_round_trip < 0 || known < direction->known_round_trip))
        direction->known_round_trip = known;
      for (FpStage stage = FP_BEFORE; stage <= FP_AFTER; stage++)
        {
          const double transit
              = (sender == 0 ? 1 : -1) * get_delay (draft->sync, pair, message->point, stage);

          add_to_spread (&direction->transits[stage].transit, transit);
          direction->transits[stage].n_inversions += transit < 0;
          direction->transits[stage].n_too_fast += known >= 0 && 2 * transit < (double)known;
          if (stage == FP_AFTER)
            add_to_histogram (&direction->histogram, transit);
        }
    }
  finish_spread (&direction->transits[FP_BEFORE].transit);
  finish_spread (&direction->transits[FP_AFTER].transit);
}

static void
evaluate_exchanges (const FpSync *sync, FpHostPair *pair)
{
  for (guint side = 0; side < 2; side++)
    for (gsize i = 0; i < pair->directions[side].exchanges.len; i++)
      {
        const FpExchange *exchange = &pair->directions[side].exchanges.data[i];
        const double round_trip = (side == 0 ? 1 : -1)
                                  * (double)(fp_sync_get_delay (sync, pair, exchange->data)
                                             - fp_sync_get_delay (sync, pair, exchange->reply));

        add_to_spread (&pair->round_trips, round_trip);
        add_to_histogram (&pair->half_round_trips, round_trip / 2);
      }
  finish_spread (&pair->round_trips);
}

static void
evaluate_broadcasts (const FpSyncDraft *draft, FpStage stage)
{
  FpSync *sync = draft->sync;
  FpSpread group = { 0 };
  FpTime first = 0;

  for (gsize i = 0; i < draft->broadcasts.len; i++)
    {
      const FpPacketRef ref = draft->broadcasts.data[i];

      if (ref.host == FP_NONE)
        {
          finish_spread (&group);
          add_to_spread (&sync->broadcast_deviations[stage], group.deviation);
          group = (FpSpread){ 0 };
          continue;
        }

      const FpTime own = fp_sync_draft_get_packet (draft, ref)->time;
      const FpTime time = stage == FP_AFTER
                              ? fp_clock_to_reference (&sync->hosts.data[ref.host].clock, own)
                              : own;
      if (group.count == 0)
        first = time;
      add_to_spread (&group, (double)(time - first));
    }
  finish_spread (&sync->broadcast_deviations[stage]);

  for (gsize i = 0; i < sync->pairs.len; i++)
    {
      FpHostPair *pair = &sync->pairs.data[i];

      for (gsize j = 0; j < pair->broadcasts.len; j++)
        add_to_spread (&pair->broadcast_delays[stage],
                       get_delay (sync, pair, pair->broadcasts.data[j], stage));
      finish_spread (&pair->broadcast_delays[stage]);
    }
}

void
fp_evaluate_clocks (FpSyncDraft *draft, const FpRoundTrips *round_trips)
{
  FpSync *sync = draft->sync;

  sync->has_round_trips = round_trips != NULL;
  for (gsize i = 0; i < sync->pairs.len; i++)
    {
      evaluate_messages (draft, &sync->pairs.data[i], 0, round_trips);
      evaluate_messages (draft, &sync->pairs.data[i], 1, round_trips);
      evaluate_exchanges (sync, &sync->pairs.data[i]);
    }
  evaluate_broadcasts (draft, FP_BEFORE);
  evaluate_broadcasts (draft, FP_AFTER);
}
