/* The stages of fp_synchronize(), which share the result while it is being made. */
#pragma once

#include "sync/fp-round-trips.h"
#include "sync/fp-synchronize.h"

typedef struct
{
  guint32 host;
  guint32 packet;
} FpPacketRef;

typedef struct
{
  FpSync *sync;
  FpCapture *const *captures;
  GCancellable *cancellable;
  FpIndex pair_by_hosts; /* during matching */
  /* The receptions of each broadcast, with FP_NONE as the host after its last. */
  FP_COLUMN (FpPacketRef) broadcasts;
} FpSyncDraft;

static inline const FpPacket *
fp_sync_draft_get_packet (const FpSyncDraft *draft, FpPacketRef ref)
{
  return &draft->captures[ref.host]->network.packets.data[ref.packet];
}

/* Runs every matcher, and leaves pairs, messages and deliveries in order. */
void fp_distribute_packets (FpSyncDraft *draft, gsize max_packets);

/* Gives each host its clock. Those with FP_CLOCK_MANUAL have theirs. It chooses the reference if
 * that is FP_NONE, and with `keep_clocks` does no more. */
void fp_reduce_clocks (FpSyncDraft *draft, gboolean keep_clocks);

/* Composed corrections can invert messages between hosts that were fitted to others. This moves
 * them a little, if that removes every such inversion. */
void fp_reconcile_clocks (FpSyncDraft *draft);

/* `round_trips` may be NULL. */
void fp_evaluate_clocks (FpSyncDraft *draft, const FpRoundTrips *round_trips);
