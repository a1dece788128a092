/* One datagram that several hosts received. Its address need not say that it is a broadcast: a
 * subnet's looks like any other. */
#include "sync/fp-matcher.h"

#include <glib/gi18n.h>

/* A broadcaster hears its own datagram before it leaves, and a router passes on what it hears. */
static void
add (gpointer state, FpPacketRef ref)
{
  const FpMatching *matching = ((FpPacketList *)state)->matching;

  if (!fp_matching_get_flow (matching, ref)->is_sent
      && matching->flows.data[fp_matching_get_flow_id (matching, ref)].n_receivers > 1)
    fp_packet_list_add (state, ref);
}

/* The trace has no payload, so the checksum stands for it. */
static FpPacketKey
get_key (const FpMatching *matching, FpPacketRef ref)
{
  const FpPacket *packet = fp_matching_get_packet (matching, ref);

  return (FpPacketKey){ { fp_matching_get_flow_id (matching, ref), packet->sequence,
                          (guint64)packet->length << 32 | packet->tag } };
}

static void
take_group (const FpPacketRef *group, gsize n, gpointer user_data)
{
  /* Datagrams that look alike cannot be told apart. */
  for (gsize i = 1; i < n; i++)
    if (group[i].host == group[i - 1].host)
      return;
  fp_matching_add_broadcast (user_data, group, n);
}

static void
finish (gpointer state)
{
  FpPacketList *list = state;
  FpMatching *matching = list->matching;

  fp_join_packets (matching, &list->packets, get_key, take_group, matching);
  fp_matching_add_count (matching, "broadcasts", _ ("Broadcasts that several hosts received"),
                         matching->draft->sync->n_broadcasts);
  fp_packet_list_free (list);
}

const FpMatcher fp_broadcast_matcher = { 1 << FP_PROTOCOL_UDP, fp_packet_list_new, add, finish };
