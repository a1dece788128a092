/* Hosts that exchange made-up packets. Host N is named "N", and its address is 10.0.0.N. */
#pragma once

#include "model/fp-builder.h"
#include "model/fp-network-builder.h"
#include "model/fp-recording.h"
#include "sync/fp-synchronize.h"

#define FP_TEST_EPOCH G_GINT64_CONSTANT (1700000000000000001)

typedef struct
{
  FpPacketFlow flow;
  FpPacket packet;
  FpPacketPlace place;
} FpTestPacket;

typedef struct
{
  FpBuilder *builder;
  FpNetworkBuilder *network;
  FP_COLUMN (FpTestPacket) packets; /* in any order */
} FpTestHost;

typedef struct
{
  FP_COLUMN (FpTestHost) hosts;
  GPtrArray *captures; /* after the first fp_test_network_sync() */
  guint32 n_messages;
} FpTestNetwork;

FpTestNetwork *fp_test_network_new (guint n_hosts);
void fp_test_network_free (FpTestNetwork *network);

/* A TCP segment with ACK set, between ports 1000 + `from` and 1000 + `to`. */
FpTestPacket fp_test_segment (guint from, guint to, guint32 sequence, guint32 length);

void fp_test_send (FpTestNetwork *network, guint host, FpTime time, FpTestPacket packet);
void fp_test_receive (FpTestNetwork *network, guint host, FpTime time, FpTestPacket packet);

/* A segment like no other, with no payload, at both ends. */
void fp_test_message (FpTestNetwork *network, guint from, guint to, FpTime sent, FpTime received);

/* `options` may be NULL. */
FpSync *fp_test_network_sync (FpTestNetwork *network, const FpSyncOptions *options);
FpRecording *fp_test_network_record (FpTestNetwork *network, const FpSyncOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpTestNetwork, fp_test_network_free)
