/* Gathers what the matchers find, by pair of hosts. */
#include "sync/fp-matcher.h"

/* In a larger group, each receiver is compared with the first alone. */
#define MAX_FULLY_COMPARED 8

guint32
fp_sync_draft_get_pair (FpSyncDraft *draft, guint32 host, guint32 other)
{
  const guint32 first = MIN (host, other);
  const guint32 second = MAX (host, other);
  guint32 index = fp_index_lookup (&draft->pair_by_hosts, first, second);

  if (index == FP_NONE)
    {
      index = draft->sync->pairs.len;
      fp_index_insert (&draft->pair_by_hosts, first, second, index);
      FP_COLUMN_APPEND (draft->sync->pairs, (FpHostPair){ { first, second } });
    }
  return index;
}

static FpHostPair *
get_pair (FpMatching *matching, FpPacketRef a, FpPacketRef b)
{
  const guint32 index = fp_sync_draft_get_pair (matching->draft, a.host, b.host);

  return &matching->draft->sync->pairs.data[index];
}

static FpClockPoint
get_point (const FpMatching *matching, FpPacketRef a, FpPacketRef b)
{
  const FpTime times[]
      = { fp_matching_get_packet (matching, a)->time, fp_matching_get_packet (matching, b)->time };

  return (FpClockPoint){ { times[a.host > b.host], times[a.host <= b.host] } };
}

void
fp_matching_add_message (FpMatching *matching, FpPacketRef send, FpPacketRef reception)
{
  const FpPacket *sent = fp_matching_get_packet (matching, send);
  FpMessages *messages = send.host == reception.host
                             ? &matching->draft->sync->hosts.data[send.host].loopback
                             : &get_pair (matching, send, reception)
                                    ->directions[send.host > reception.host]
                                    .messages;

  FP_COLUMN_APPEND (*messages, (FpMessage){ get_point (matching, send, reception), sent->thread,
                                            fp_matching_get_packet (matching, reception)->thread,
                                            sent->flow, sent->length });
}

void
fp_matching_add_exchange (FpMatching *matching, const FpPacketRef ends[4])
{
  FpExchanges *exchanges
      = &get_pair (matching, ends[0], ends[1])->directions[ends[0].host > ends[1].host].exchanges;

  FP_COLUMN_APPEND (*exchanges, (FpExchange){ get_point (matching, ends[0], ends[1]),
                                              get_point (matching, ends[2], ends[3]) });
}

void
fp_matching_add_broadcast (FpMatching *matching, const FpPacketRef *receptions, gsize n)
{
  FpSyncDraft *draft = matching->draft;

  draft->sync->n_broadcasts++;
  for (gsize i = 0; i < n; i++)
    FP_COLUMN_APPEND (draft->broadcasts, receptions[i]);
  FP_COLUMN_APPEND (draft->broadcasts, (FpPacketRef){ FP_NONE });

  for (gsize i = 0; i < (n <= MAX_FULLY_COMPARED ? n : 1); i++)
    for (gsize j = i + 1; j < n; j++)
      {
        FpHostPair *pair = get_pair (matching, receptions[i], receptions[j]);
        FP_COLUMN_APPEND (pair->broadcasts, get_point (matching, receptions[i], receptions[j]));
      }
}

void
fp_matching_add_delivery (FpMatching *matching, FpPacketRef origin, FpPacketRef reception)
{
  const FpPacket *sent = fp_matching_get_packet (matching, origin);

  if (sent->thread != FP_NONE && fp_matching_get_packet (matching, reception)->thread != FP_NONE)
    FP_COLUMN_APPEND (matching->draft->sync->hosts.data[reception.host].deliveries,
                      (FpDelivery){ reception.packet, origin.host, sent->thread, sent->time });
}

void
fp_matching_add_count (FpMatching *matching, const char *key, const char *label, guint64 value)
{
  FP_COLUMN_APPEND (matching->draft->sync->counts, (FpSyncCount){ key, label, value });
}
