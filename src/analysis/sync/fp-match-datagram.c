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

static gboolean
is_sent (const FpMatching *matching, FpPacketRef ref)
{
  return fp_matching_get_packet (matching, ref)->is_sent;
}

/* Datagrams can look alike: IPv6 numbers none, and IPv4's numbers wrap. On one clock, a reception
 * still belongs to the send before it, if no other was on its way. */
static void
pair_in_turn (FpMatching *matching, const FpPacketRef *group, gsize n)
{
  for (gsize i = 1; i < n; i++)
    if (!is_sent (matching, group[i]) && is_sent (matching, group[i - 1])
        && group[i].host == group[i - 1].host && (i == 1 || !is_sent (matching, group[i - 2])))
      fp_matching_add_delivery (matching, group[i - 1], group[i]);
}

/* A router passes on, in an interrupt, what it has just received. */
static gboolean
is_forwarded (const FpMatching *matching, const FpPacketRef *group, gsize i)
{
  return i > 0 && group[i - 1].host == group[i].host && !is_sent (matching, group[i - 1])
         && fp_matching_get_packet (matching, group[i])->thread == FP_NONE;
}

/* NULL unless the group is one datagram: sent once, and received by no host twice. */
static const FpPacketRef *
find_only_send (const FpMatching *matching, const FpPacketRef *group, gsize n)
{
  const FpPacketRef *send = NULL;
  guint32 receiver = FP_NONE;

  for (gsize i = 0; i < n; i++)
    if (!is_sent (matching, group[i]))
      {
        if (group[i].host == receiver)
          return NULL;
        receiver = group[i].host;
      }
    else if (!is_forwarded (matching, group, i))
      {
        if (send != NULL)
          return NULL;
        send = &group[i];
      }
  return send;
}

static void
take_group (const FpPacketRef *group, gsize n, gpointer user_data)
{
  FpMatching *matching = user_data;
  const FpPacketFlow *flow = fp_matching_get_flow (matching, group[0]);

  if (fp_ip_address_is_loopback (flow->destination)
      || memcmp (&flow->source, &flow->destination, sizeof flow->source) == 0)
    {
      pair_in_turn (matching, group, n);
      return;
    }

  const FpPacketRef *send = find_only_send (matching, group, n);
  for (gsize i = 0; send != NULL && i < n; i++)
    if (!is_sent (matching, group[i]))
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
