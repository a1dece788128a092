/* What a reader fills to give a capture its packets. */
#pragma once

#include "model/fp-capture.h"

typedef struct FpNetworkBuilder FpNetworkBuilder;

/* Where in the kernel a packet was seen. Zeroed where unknown. */
typedef struct
{
  guint64 buffer;
  guint device; /* a hash of its name */
} FpPacketPlace;

FpNetworkBuilder *fp_network_builder_new (FpCapture *capture);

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
