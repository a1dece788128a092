/* Who sent a UDP datagram, for the critical path. Its header says too little to trust a clock to
 * it. */
#include "sync/fp-matcher.h"

/* No checksum: a network card fills that in after the send. */
static FpPacketKey
get_key (const FpMatching *matching, FpPacketRef ref)
{
  const FpPacket *packet = fp_matching_get_packet (matching, ref);

  return (FpPacketKey){ { fp_matching_get_flow_id (matching, ref), packet->length, packet->tag } };
}

static void
take_group (const FpPacketRef *group, gsize n, gpointer user_data)
{
  FpMatching *matching = user_data;
  const FpPacketRef *send = NULL;

  for (gsize i = 0; i < n; i++)
    if (fp_matching_get_packet (matching, group[i])->is_sent)
      {
        if (send != NULL)
          return;
        send = &group[i];
      }
  for (gsize i = 0; send != NULL && i < n; i++)
    if (&group[i] != send)
      fp_matching_add_delivery (matching, *send, group[i]);
}

static void
finish (gpointer state)
{
  FpPacketList *list = state;

  fp_join_packets (list->matching, &list->packets, get_key, take_group, list->matching);
  fp_packet_list_free (list);
}

const FpMatcher fp_datagram_matcher
    = { 1 << FP_PROTOCOL_UDP, fp_packet_list_new, fp_packet_list_add, finish };
