#include "fp-test-network.h"

#include "symbols/fp-symbols.h"

FpTestNetwork *
fp_test_network_new (guint n_hosts)
{
  FpTestNetwork *network = g_new0 (FpTestNetwork, 1);

  for (guint i = 0; i < n_hosts; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i);
      FpBuilder *builder = fp_builder_new (name, NULL);

      FP_COLUMN_APPEND (network->hosts, (FpTestHost){ builder, fp_network_builder_new (builder) });
    }
  return network;
}

void
fp_test_network_free (FpTestNetwork *network)
{
  g_ptr_array_unref (network->captures);
  FP_COLUMN_CLEAR (network->hosts);
  g_free (network);
}

FpTestPacket
fp_test_segment (guint from, guint to, guint32 sequence, guint32 length)
{
  return (FpTestPacket){
    { FP_IP_ADDRESS_V4 (0x0a000000 + from), FP_IP_ADDRESS_V4 (0x0a000000 + to), 1000 + from,
      1000 + to },
    { .thread = FP_NONE, .sequence = sequence, .length = length, .flags = FP_TCP_ACK }
  };
}

void
fp_test_receive (FpTestNetwork *network, guint host, FpTime time, FpTestPacket packet)
{
  packet.packet.time = time;
  fp_builder_count_events (network->hosts.data[host].builder, 1, time, time);
  FP_COLUMN_APPEND (network->hosts.data[host].packets, packet);
}

void
fp_test_send (FpTestNetwork *network, guint host, FpTime time, FpTestPacket packet)
{
  packet.packet.is_sent = TRUE;
  fp_test_receive (network, host, time, packet);
}

void
fp_test_message (FpTestNetwork *network, guint from, guint to, FpTime sent, FpTime received)
{
  FpTestPacket packet = fp_test_segment (from, to, network->n_messages++, 0);

  packet.flow.source_port = 1;
  fp_test_send (network, from, sent, packet);
  fp_test_receive (network, to, received, packet);
}

static int
compare_times (const void *a, const void *b)
{
  const FpTime left = ((const FpTestPacket *)a)->packet.time;
  const FpTime right = ((const FpTestPacket *)b)->packet.time;

  return (left > right) - (left < right);
}

static FpCapture *
finish_host (FpTestHost *host)
{
  if (host->packets.len > 0)
    qsort (host->packets.data, host->packets.len, sizeof (FpTestPacket), compare_times);
  for (gsize i = 0; i < host->packets.len; i++)
    fp_network_builder_add (host->network, &host->packets.data[i].flow,
                            host->packets.data[i].packet, host->packets.data[i].place);
  FP_COLUMN_CLEAR (host->packets);
  fp_network_builder_finish (host->network);
  return fp_builder_finish (host->builder, NULL);
}

FpSync *
fp_test_network_sync (FpTestNetwork *network, const FpSyncOptions *options)
{
  g_autoptr (GError) error = NULL;

  if (network->captures == NULL)
    {
      network->captures = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_capture_unref);
      for (gsize i = 0; i < network->hosts.len; i++)
        g_ptr_array_add (network->captures, finish_host (&network->hosts.data[i]));
    }

  FpSync *sync = fp_synchronize ((FpCapture **)network->captures->pdata, network->captures->len,
                                 options != NULL ? options : &(FpSyncOptions){ 0 }, NULL, &error);
  g_assert_no_error (error);
  return sync;
}

FpRecording *
fp_test_network_record (FpTestNetwork *network, const FpSyncOptions *options)
{
  g_autoptr (FpSync) sync = fp_test_network_sync (network, options);
  FpCapture **captures = (FpCapture **)network->captures->pdata;
  g_autoptr (FpFunctions) functions
      = fp_symbols_resolve (captures, network->captures->len, NULL, NULL, NULL);

  return fp_recording_new (&(FpRecordingParts){ .captures = captures,
                                                .n_captures = network->captures->len,
                                                .functions = functions,
                                                .sync = sync });
}
