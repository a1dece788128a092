/* Hands each packet to the matchers that accept its kind. */
#include "sync/fp-matcher.h"

#include <glib/gi18n.h>

static const FpMatcher *const matchers[] = {
  &fp_tcp_matcher,
  &fp_broadcast_matcher,
  &fp_datagram_matcher,
};

/* Every host has a 127.0.0.1, and sockets, of its own. */
static void
share_flows (FpMatching *matching)
{
  g_auto (FpFlowTable) table = { 0 };

  for (guint32 host = 0; host < matching->draft->sync->hosts.len; host++)
    {
      const FpNetwork *network = &matching->draft->captures[host]->network;

      matching->flow_ids[host] = g_new (guint32, network->flows.len);
      for (gsize i = 0; i < network->flows.len; i++)
        {
          const FpPacketFlow *flow = &network->flows.data[i];
          const gboolean is_local
              = flow->ends != FP_ENDS_ADDRESSES || fp_ip_address_is_loopback (flow->destination);
          const guint32 id = fp_flow_table_add (&table, flow, is_local ? host + 1 : 0);

          while (matching->flows.len <= id)
            FP_COLUMN_APPEND (matching->flows, (FpSharedFlow){ 0 });
          matching->flows.data[id].n_senders += flow->is_sent;
          matching->flows.data[id].n_receivers += flow->is_received;
          matching->flow_ids[host][i] = id;
        }
    }
}

/* Traffic with hosts that were not traced can never match, and so is never held. */
static gboolean
can_match (const FpMatching *matching, FpPacketRef ref)
{
  const FpSharedFlow *shared = &matching->flows.data[fp_matching_get_flow_id (matching, ref)];

  return fp_matching_get_flow (matching, ref)->ends != FP_ENDS_ADDRESSES
         || (shared->n_receivers > 0 && shared->n_senders + shared->n_receivers > 1);
}

/* The quota bounds the matchers' memory, however few of the packets match. */
static void
offer_packets (
    FpMatching *matching, gpointer *states, guint32 host, gsize quota, guint64 n_packets[2])
{
  const FpCapture *capture = matching->draft->captures[host];
  gsize n_wanted = 0;

  for (FpPacketRef ref = { host }; ref.packet < capture->network.packets.len; ref.packet++)
    {
      n_packets[fp_matching_get_packet (matching, ref)->is_sent]++;
      if (!can_match (matching, ref) || ++n_wanted > quota)
        continue;
      for (gsize i = 0; i < G_N_ELEMENTS (matchers); i++)
        if (matchers[i]->protocols & 1u << fp_matching_get_flow (matching, ref)->protocol)
          matchers[i]->add (states[i], ref);
    }
  if (n_wanted > quota)
    g_ptr_array_add (matching->draft->sync->warnings,
                     g_strdup_printf (_ ("Only the first %'lu packets of “%s” are matched. Open a "
                                         "range to follow later ones."),
                                      (gulong)quota, capture->host));
}

static void
run_matchers (FpMatching *matching, gsize max_packets)
{
  const FpSyncDraft *draft = matching->draft;
  gpointer states[G_N_ELEMENTS (matchers)];
  guint64 n_packets[2] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (matchers); i++)
    states[i] = matchers[i]->start (matching);
  for (guint32 host = 0; host < draft->sync->hosts.len; host++)
    offer_packets (matching, states, host, max_packets / draft->sync->hosts.len, n_packets);
  fp_matching_add_count (matching, "sent", _ ("TCP and UDP packets sent"), n_packets[TRUE]);
  fp_matching_add_count (matching, "received", _ ("TCP and UDP packets received"),
                         n_packets[FALSE]);
  for (gsize i = 0; i < G_N_ELEMENTS (matchers); i++)
    matchers[i]->finish (states[i]);
}

/* Matchers report nearly everything in order already. */
static void
sort (gpointer items, gsize n, gsize size, GCompareFunc compare)
{
  for (gsize i = 1; i < n; i++)
    if (compare ((char *)items + (i - 1) * size, (char *)items + i * size) > 0)
      {
        qsort (items, n, size, compare);
        return;
      }
}

#define SORT(column, compare) sort ((column).data, (column).len, sizeof *(column).data, compare)

static int
compare_points (gconstpointer a, gconstpointer b)
{
  const FpTime left = ((const FpClockPoint *)a)->at[0];
  const FpTime right = ((const FpClockPoint *)b)->at[0];

  return (left > right) - (left < right);
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  const guint32 *left = ((const FpHostPair *)a)->hosts;
  const guint32 *right = ((const FpHostPair *)b)->hosts;
  const guint side = left[0] == right[0];

  return (left[side] > right[side]) - (left[side] < right[side]);
}

void
fp_distribute_packets (FpSyncDraft *draft, gsize max_packets)
{
  FpSync *sync = draft->sync;
  FpMatching matching = { draft, .flow_ids = g_new (guint32 *, sync->hosts.len) };

  /* Two hosts have a pair even with no traffic, which says that there is none. */
  if (sync->hosts.len == 2)
    fp_sync_draft_get_pair (draft, 0, 1);
  share_flows (&matching);
  run_matchers (&matching, max_packets);

  SORT (sync->pairs, compare_pairs);
  for (gsize i = 0; i < sync->pairs.len; i++)
    {
      SORT (sync->pairs.data[i].directions[0].messages, compare_points);
      SORT (sync->pairs.data[i].directions[1].messages, compare_points);
      SORT (sync->pairs.data[i].broadcasts, compare_points);
    }
  for (gsize i = 0; i < sync->hosts.len; i++)
    {
      SORT (sync->hosts.data[i].loopback, compare_points);
      SORT (sync->hosts.data[i].deliveries, fp_delivery_compare);
      g_free (matching.flow_ids[i]);
    }
  g_free (matching.flow_ids);
  FP_COLUMN_CLEAR (matching.flows);
  fp_index_clear (&draft->pair_by_hosts);
}
