#include "model/fp-network.h"

#include <arpa/inet.h>

void
fp_network_clear (FpNetwork *network)
{
  FP_COLUMN_CLEAR (network->flows);
  FP_COLUMN_CLEAR (network->packets);
  FP_COLUMN_CLEAR (network->wakeups);
}

int
fp_packet_wakeup_compare (const void *a, const void *b)
{
  const FpPacketWakeup *left = a;
  const FpPacketWakeup *right = b;

  if (left->thread != right->thread)
    return left->thread < right->thread ? -1 : 1;
  return (left->wakeup > right->wakeup) - (left->wakeup < right->wakeup);
}

guint32
fp_network_find_cause (const FpNetwork *network, guint32 thread, guint32 wakeup)
{
  if (network->wakeups.len == 0)
    return FP_NONE;

  const FpPacketWakeup *found
      = bsearch (&(FpPacketWakeup){ thread, wakeup }, network->wakeups.data, network->wakeups.len,
                 sizeof *found, fp_packet_wakeup_compare);
  return found != NULL ? found->packet : FP_NONE;
}

gboolean
fp_ip_address_parse (const char *text, FpIpAddress *address)
{
  guint32 ipv4;
  guint64 ipv6[2];

  if (inet_pton (AF_INET, text, &ipv4) == 1)
    *address = FP_IP_ADDRESS_V4 (GUINT32_FROM_BE (ipv4));
  else if (inet_pton (AF_INET6, text, ipv6) == 1)
    *address = (FpIpAddress){ GUINT64_FROM_BE (ipv6[0]), GUINT64_FROM_BE (ipv6[1]) };
  else
    return FALSE;
  return TRUE;
}

gboolean
fp_ip_address_is_loopback (FpIpAddress address)
{
  return address.high == 0 && (address.low == 1 || address.low >> 24 == 0xffff7f);
}

static guint32
number (FpIndex *index, guint64 a, guint64 b)
{
  guint32 id = fp_index_lookup (index, a, b);

  if (id == FP_NONE)
    {
      id = index->len;
      fp_index_insert (index, a, b, id);
    }
  return id;
}

static guint64
pack_addresses (FpFlowTable *table, const FpPacketFlow *flow)
{
  const guint64 source = number (&table->addresses, flow->source.high, flow->source.low);

  return source << 32 | number (&table->addresses, flow->destination.high, flow->destination.low);
}

static guint64
pack_rest (const FpPacketFlow *flow, guint32 scope)
{
  return (guint64)scope << 36 | (guint64)flow->ends << 34 | (guint64)flow->protocol << 32
         | (guint64)flow->source_port << 16 | flow->destination_port;
}

guint32
fp_flow_table_add (FpFlowTable *table, const FpPacketFlow *flow, guint32 scope)
{
  return number (&table->flows, pack_addresses (table, flow), pack_rest (flow, scope));
}

guint32
fp_flow_table_find (FpFlowTable *table, const FpPacketFlow *flow, guint32 scope)
{
  return fp_index_lookup (&table->flows, pack_addresses (table, flow), pack_rest (flow, scope));
}

void
fp_flow_table_clear (FpFlowTable *table)
{
  fp_index_clear (&table->addresses);
  fp_index_clear (&table->flows);
}
