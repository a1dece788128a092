/* The packets that one host sent and received. Part of its capture. */
#pragma once

#include "base/fp-column.h"
#include "base/fp-index.h"

/* IPv6, or IPv4 as ::ffff:a.b.c.d. */
typedef struct
{
  guint64 high;
  guint64 low;
} FpIpAddress;

#define FP_IP_ADDRESS_V4(number) ((FpIpAddress){ 0, G_GUINT64_CONSTANT (0xffff) << 32 | (number) })

typedef enum
{
  FP_PROTOCOL_TCP,
  FP_PROTOCOL_UDP
} FpProtocol;

/* What the trace tells of a packet's ends. */
typedef enum
{
  FP_ENDS_ADDRESSES,
  FP_ENDS_SOCKET, /* only the local socket, in `source.low`. It stands for both directions */
  FP_ENDS_UNKNOWN,
} FpEnds;

/* One direction of a connection. */
typedef struct
{
  FpIpAddress source;
  FpIpAddress destination;
  guint16 source_port;
  guint16 destination_port;
  guint8 protocol; /* FpProtocol */
  guint8 ends;     /* FpEnds */
  guint8 is_sent;  /* whether the host sent any of it */
  guint8 is_received;
  guint32 reverse; /* the other direction, or FP_NONE */
} FpPacketFlow;

enum
{
  FP_TCP_FIN = 1 << 0,
  FP_TCP_SYN = 1 << 1,
  FP_TCP_RST = 1 << 2,
  FP_TCP_ACK = 1 << 4
};

typedef struct
{
  FpTime time;
  guint32 flow;
  /* The thread that sent it, or that its reception woke. FP_NONE for a send in an interrupt. */
  guint32 thread;
  guint32 sequence; /* for UDP, the checksum */
  guint32 acknowledgement;
  guint32 length; /* of the payload, or FP_NONE */
  guint32 tag;    /* other header bits that both ends see alike, such as the IP id */
  guint32 cpu;    /* or FP_NONE */
  guint8 flags;   /* TCP's */
  guint8 is_sent;
} FpPacket;

/* The reception that ended a wait. */
typedef struct
{
  guint32 thread;
  guint32 wakeup; /* among the thread's */
  guint32 packet;
} FpPacketWakeup;

typedef struct
{
  FP_COLUMN (FpPacketFlow) flows;
  FP_COLUMN (FpPacket) packets;       /* in order of time */
  FP_COLUMN (FpPacketWakeup) wakeups; /* in order of thread, then of wake-up */
} FpNetwork;

void fp_network_clear (FpNetwork *network);

/* The packet whose reception made a wake-up, or FP_NONE. */
guint32 fp_network_find_cause (const FpNetwork *network, guint32 thread, guint32 wakeup);
int fp_packet_wakeup_compare (const void *a, const void *b);

gboolean fp_ip_address_parse (const char *text, FpIpAddress *address);
gboolean fp_ip_address_is_loopback (FpIpAddress address);

/* Numbers flows from 0, in the order in which they are added. A zeroed one is empty. */
typedef struct
{
  FpIndex addresses;
  FpIndex flows;
} FpFlowTable;

/* Equal flows in different scopes are different. A scope is less than 2^28. */
guint32 fp_flow_table_add (FpFlowTable *table, const FpPacketFlow *flow, guint32 scope);
guint32 fp_flow_table_find (FpFlowTable *table, const FpPacketFlow *flow, guint32 scope);
void fp_flow_table_clear (FpFlowTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpFlowTable, fp_flow_table_clear)
