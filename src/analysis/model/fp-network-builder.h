/* What a reader fills to give a capture its packets. */
#pragma once

#include "model/fp-builder.h"

typedef struct FpNetworkBuilder FpNetworkBuilder;

/* Where in the kernel a packet was seen. Zeroed where unknown. */
typedef struct
{
  guint64 buffer;
  guint device;   /* a hash of its name */
  guint32 runner; /* the thread that ran there, or FP_NONE. Only used outside the kept range */
} FpPacketPlace;

FpNetworkBuilder *fp_network_builder_new (FpBuilder *capture_builder);

/* See fp_builder_keep_only(). Packets outside the range stay too, up to a limit: clocks are fitted
 * to them, and one of them may end a wait that began inside. */
void fp_network_builder_set_kept_range (FpNetworkBuilder *builder, FpRange range);

/* In order of time. It sets the packet's flow. A packet that passes several devices, as with a bond
 * or a bridge, is kept once. */
void fp_network_builder_add (FpNetworkBuilder *builder,
                             const FpPacketFlow *flow,
                             FpPacket packet,
                             FpPacketPlace place);

/* The CPU turns to other work, so its receptions so far cause no later wake-up. */
void fp_network_builder_end_batch (FpNetworkBuilder *builder, guint32 cpu, FpTime time);

/* Finds the thread behind each send that names none and the reception behind each wake-up, and
 * frees the builder. The threads' states must be complete. */
void fp_network_builder_finish (FpNetworkBuilder *builder);
