/* A matcher finds the same packet in several places. To add one, write its file and give it a row
 * in fp-distributor.c. */
#pragma once

#include "sync/fp-sync-private.h"

/* A flow as all hosts see it. */
typedef struct
{
  guint32 n_senders; /* hosts */
  guint32 n_receivers;
} FpSharedFlow;

typedef struct
{
  FpSyncDraft *draft;
  FP_COLUMN (FpSharedFlow) flows;
  guint32 **flow_ids; /* for each host, from its capture's flows to `flows` */
} FpMatching;

typedef struct
{
  guint protocols; /* a bit for each FpProtocol that it accepts */
  gpointer (*start) (FpMatching *matching);
  /* Host by host, and in order of time within each. Packets whose flow no other end saw are left
   * out. */
  void (*add) (gpointer state, FpPacketRef ref);
  /* Reports what it found, and frees the state. */
  void (*finish) (gpointer state);
} FpMatcher;

extern const FpMatcher fp_tcp_matcher;
extern const FpMatcher fp_broadcast_matcher;
extern const FpMatcher fp_datagram_matcher;

static inline const FpPacket *
fp_matching_get_packet (const FpMatching *matching, FpPacketRef ref)
{
  return fp_sync_draft_get_packet (matching->draft, ref);
}

static inline const FpPacketFlow *
fp_matching_get_flow (const FpMatching *matching, FpPacketRef ref)
{
  return &matching->draft->captures[ref.host]
              ->network.flows.data[fp_matching_get_packet (matching, ref)->flow];
}

static inline guint32
fp_matching_get_flow_id (const FpMatching *matching, FpPacketRef ref)
{
  return matching->flow_ids[ref.host][fp_matching_get_packet (matching, ref)->flow];
}

/* What a matcher reports. */

/* One packet's send and reception. */
void fp_matching_add_message (FpMatching *matching, FpPacketRef send, FpPacketRef reception);

/* The send and reception of some data, and then those of its acknowledgement. */
void fp_matching_add_exchange (FpMatching *matching, const FpPacketRef ends[4]);

/* One datagram's receptions, in order of their hosts. */
void fp_matching_add_broadcast (FpMatching *matching, const FpPacketRef *receptions, gsize n);

/* `reception` carried what a thread sent in `origin`. Report a reception once. */
void fp_matching_add_delivery (FpMatching *matching, FpPacketRef origin, FpPacketRef reception);

void
fp_matching_add_count (FpMatching *matching, const char *key, const char *label, guint64 value);

/* Groups the packets that have equal keys. Clocks may be any distance apart, so no packet is too
 * old to match: each costs a few words until the join ends, and nothing after. */

typedef struct
{
  guint64 words[3];
} FpPacketKey;

typedef FP_COLUMN (FpPacketRef) FpPacketRefs;
typedef FpPacketKey (*FpPacketKeyFunc) (const FpMatching *matching, FpPacketRef ref);

/* `group` has two or more packets, in the order of `packets`. */
typedef void (*FpPacketGroupFunc) (const FpPacketRef *group, gsize n, gpointer user_data);

/* Groups come in the order of their first packets. */
void fp_join_packets (const FpMatching *matching,
                      const FpPacketRefs *packets,
                      FpPacketKeyFunc get_key,
                      FpPacketGroupFunc take,
                      gpointer user_data);

/* A matcher's state where it needs no more than its packets, with `start` and `add` for it. */
typedef struct
{
  FpMatching *matching;
  FpPacketRefs packets;
} FpPacketList;

gpointer fp_packet_list_new (FpMatching *matching);
void fp_packet_list_add (gpointer list, FpPacketRef ref);
void fp_packet_list_free (FpPacketList *list);

/* The index of two hosts' pair, which is added if new. */
guint32 fp_sync_draft_get_pair (FpSyncDraft *draft, guint32 host, guint32 other);
