#include "readers/ctf/fp-ctf-network.h"

#define UDP_HEADER_SIZE 8
#define FRAGMENT_OFFSET 0x1fff

static gint64
get (const FpCtfEvent *event, FpCtfSlot slot)
{
  return fp_ctf_event_get_integer (event, slot, 0);
}

static gboolean
has (const FpCtfEvent *event, FpCtfSlot slot)
{
  return fp_ctf_event_get_integer (event, slot, -1) != -1;
}

/* Four bytes for IPv4, and eight or sixteen parts for IPv6. */
static gboolean
read_address (const FpCtfEvent *event, FpCtfSlot slot, FpIpAddress *address)
{
  gsize n;
  const gint64 *parts = fp_ctf_event_get_integers (event, slot, &n);
  const guint bits = n == 8 ? 16 : 8;
  unsigned __int128 number = 0;

  if (n != 4 && n != 8 && n != 16)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    number = number << bits | (parts[i] & ((1 << bits) - 1));
  *address = n == 4 ? FP_IP_ADDRESS_V4 ((guint32)number) : (FpIpAddress){ number >> 64, number };
  return TRUE;
}

static FpPacketFlow
read_flow (const FpCtfEvent *event, FpProtocol protocol)
{
  FpPacketFlow flow = { .source_port = get (event, FP_CTF_SLOT_SOURCE_PORT),
                        .destination_port = get (event, FP_CTF_SLOT_DESTINATION_PORT),
                        .protocol = protocol };

  if (read_address (event, FP_CTF_SLOT_SOURCE, &flow.source)
      && read_address (event, FP_CTF_SLOT_DESTINATION, &flow.destination)
      && has (event, FP_CTF_SLOT_SOURCE_PORT))
    return flow;

  const guint64 socket = get (event, FP_CTF_SLOT_SOCKET);
  return (FpPacketFlow){ .source.low = socket,
                         .protocol = protocol,
                         .ends = socket != 0 ? FP_ENDS_SOCKET : FP_ENDS_UNKNOWN };
}

static void
read_tcp (const FpCtfEvent *event, FpPacket *packet)
{
  const guint16 flags = get (event, FP_CTF_SLOT_TCP_FLAGS);
  const guint16 window = get (event, FP_CTF_SLOT_WINDOW);

  packet->sequence = get (event, FP_CTF_SLOT_SEQUENCE);
  packet->acknowledgement = get (event, FP_CTF_SLOT_ACKNOWLEDGEMENT);
  if (!has (event, FP_CTF_SLOT_TCP_HEADER_WORDS))
    {
      /* Older probes order the flag bits in several ways, so those are only compared. */
      packet->flags = packet->acknowledgement != 0 ? FP_TCP_ACK : 0;
      packet->tag = (guint32)flags << 16 | window;
      packet->length = FP_NONE;
      return;
    }

  const gint64 length = (guint16)get (event, FP_CTF_SLOT_SIZE)
                        - 4
                              * ((guint8)get (event, FP_CTF_SLOT_IP_HEADER_WORDS)
                                 + (guint8)get (event, FP_CTF_SLOT_TCP_HEADER_WORDS));
  packet->flags = flags;
  packet->tag = (guint32)get (event, FP_CTF_SLOT_IP_ID) << 16 | window;
  /* The IP header of a segment above 64 KiB has no length. */
  packet->length = length >= 0 ? length : FP_NONE;
}

static void
add_packet (FpNetworkBuilder *builder, const FpScheduler *scheduler, const FpCtfEvent *event)
{
  const gboolean is_tcp = has (event, FP_CTF_SLOT_SEQUENCE);
  FpPacket packet = { .time = event->time,
                      .thread = FP_NONE,
                      .cpu = event->cpu,
                      .is_sent = event->event_class->kind == FP_CTF_SEND };

  /* A later fragment has payload where the transport header would be. */
  if ((!is_tcp && !has (event, FP_CTF_SLOT_UDP_LENGTH))
      || get (event, FP_CTF_SLOT_FRAGMENT) & FRAGMENT_OFFSET)
    return;
  if (is_tcp)
    read_tcp (event, &packet);
  else
    {
      packet.sequence = get (event, FP_CTF_SLOT_UDP_CHECKSUM);
      packet.length
          = MAX ((guint16)get (event, FP_CTF_SLOT_UDP_LENGTH), UDP_HEADER_SIZE) - UDP_HEADER_SIZE;
      packet.tag = get (event, FP_CTF_SLOT_IP_ID);
    }

  const FpPacketFlow flow = read_flow (event, is_tcp ? FP_PROTOCOL_TCP : FP_PROTOCOL_UDP);
  if (is_tcp || flow.ends == FP_ENDS_ADDRESSES)
    fp_network_builder_add (
        builder, &flow, packet,
        (FpPacketPlace){ get (event, FP_CTF_SLOT_ADDRESS),
                         g_str_hash (fp_ctf_event_get_text (event, FP_CTF_SLOT_NAME)),
                         fp_scheduler_get_running (scheduler, event->cpu) });
}

void
fp_ctf_network_add_event (FpNetworkBuilder *builder,
                          const FpScheduler *scheduler,
                          const FpCtfEvent *event)
{
  switch (event->event_class->kind)
    {
    case FP_CTF_SEND:
    case FP_CTF_RECEIVE:
      add_packet (builder, scheduler, event);
      break;
    case FP_CTF_SWITCH:
    case FP_CTF_SOFTIRQ_ENTRY:
    case FP_CTF_SOFTIRQ_EXIT:
      fp_network_builder_end_batch (builder, event->cpu, event->time);
      break;
    default:
      break;
    }
}
