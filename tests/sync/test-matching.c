#include "fp-test-network.h"

/* Of host 0 to host 1, as "SENT-RECEIVED ...". */
static void
assert_messages (FpTestNetwork *network, const char *expected)
{
  g_autoptr (FpSync) sync = fp_test_network_sync (network, NULL);
  const FpMessages *messages = &sync->pairs.data[0].directions[0].messages;
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < messages->len; i++)
    g_string_append_printf (text, "%s%d-%d", i > 0 ? " " : "", (int)messages->data[i].point.at[0],
                            (int)messages->data[i].point.at[1]);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
send_bytes (FpTestNetwork *network, FpTime time, guint32 sequence, guint32 length)
{
  fp_test_send (network, 0, time, fp_test_segment (0, 1, sequence, length));
}

static void
receive_bytes (FpTestNetwork *network, FpTime time, guint32 sequence, guint32 length)
{
  fp_test_receive (network, 1, time, fp_test_segment (0, 1, sequence, length));
}

static void
test_repeats (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);

  /* Sent twice, received twice, and neither, as the sequence numbers wrap. */
  send_bytes (network, 10, -150, 100);
  send_bytes (network, 20, -150, 100);
  receive_bytes (network, 15, -150, 100);
  send_bytes (network, 30, -50, 100);
  receive_bytes (network, 35, -50, 100);
  receive_bytes (network, 36, -50, 100);
  send_bytes (network, 40, 50, 100);
  receive_bytes (network, 45, 50, 100);
  assert_messages (network, "40-45");
}

static void
test_offloading (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);

  /* Split, and then one part is sent again: that looks just like the part's reception. */
  send_bytes (network, 10, 0, 200);
  receive_bytes (network, 11, 0, 100);
  receive_bytes (network, 12, 100, 100);
  send_bytes (network, 20, 100, 100);
  /* Merged. */
  send_bytes (network, 30, 200, 100);
  send_bytes (network, 31, 300, 100);
  receive_bytes (network, 35, 200, 200);
  send_bytes (network, 40, 400, 100);
  receive_bytes (network, 45, 400, 100);
  assert_messages (network, "40-45");
}

static void
test_connections (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);
  FpTestPacket other = fp_test_segment (0, 1, 5000, 10);
  FpTestPacket syn = fp_test_segment (0, 1, 100, 0);

  other.flow.source_port++;
  send_bytes (network, 10, 5000, 10);
  fp_test_send (network, 0, 11, other);
  fp_test_receive (network, 1, 15, other);
  receive_bytes (network, 16, 5000, 10);
  /* The same ports again, with lower sequence numbers. */
  syn.packet.flags = FP_TCP_SYN;
  fp_test_send (network, 0, 20, syn);
  fp_test_receive (network, 1, 25, syn);
  send_bytes (network, 30, 101, 10);
  receive_bytes (network, 35, 101, 10);
  assert_messages (network, "10-16 11-15 20-25 30-35");
}

static void
test_stacked_devices (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);
  FpTestPacket packet = fp_test_segment (0, 1, 0, 10);

  for (guint device = 0; device < 2; device++)
    {
      packet.place = (FpPacketPlace){ 0xabc, device };
      fp_test_send (network, 0, 10 + device, packet);
      fp_test_receive (network, 1, 20 + device, packet);
    }
  assert_messages (network, "10-20");
}

static void
test_router (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (3);
  const FpTestPacket packet = fp_test_segment (0, 2, 0, 10);

  fp_test_send (network, 0, 10, packet);
  fp_test_receive (network, 1, 20, packet);
  fp_test_send (network, 1, 30, packet);
  fp_test_receive (network, 2, 40, packet);

  g_autoptr (FpSync) sync = fp_test_network_sync (network, NULL);
  g_assert_cmpuint (sync->pairs.len, ==, 3);
  for (guint i = 0; i < 3; i++)
    {
      g_assert_cmpuint (sync->pairs.data[i].directions[0].messages.len, ==, 1);
      g_assert_cmpuint (sync->pairs.data[i].directions[1].messages.len, ==, 0);
    }
  g_assert_cmpint (fp_sync_find_pair (sync, 2, 1)->directions[0].messages.data[0].point.at[0], ==,
                   30);
}

static void
test_loopback (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);
  FpTestPacket packet = fp_test_segment (0, 1, 0, 10);

  packet.flow.source = packet.flow.destination = FP_IP_ADDRESS_V4 (0x7f000001);
  fp_test_send (network, 0, 10, packet);
  fp_test_receive (network, 0, 11, packet);
  fp_test_receive (network, 1, 20, packet);

  g_autoptr (FpSync) sync = fp_test_network_sync (network, NULL);
  g_assert_cmpuint (sync->hosts.data[0].loopback.len, ==, 1);
  g_assert_cmpuint (fp_host_pair_count_messages (&sync->pairs.data[0]), ==, 0);
}

static void
test_exchange (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);
  FpTestPacket reply = fp_test_segment (1, 0, 0, 0);

  for (guint i = 0; i < 2; i++)
    {
      send_bytes (network, 10 + i, 100 * i, 100);
      receive_bytes (network, 1015 + 3 * i, 100 * i, 100);
    }
  reply.packet.acknowledgement = 200;
  fp_test_send (network, 1, 1030, reply);
  fp_test_receive (network, 0, 40, reply);

  g_autoptr (FpSync) sync = fp_test_network_sync (network, NULL);
  g_assert_cmpuint (sync->pairs.data[0].round_trips.count, ==, 1);
  g_assert_cmpfloat (sync->pairs.data[0].round_trips.least, ==, (40 - 11) - (1030 - 1018));
}

static void
test_broadcasts (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (3);
  FpTestPacket packet = fp_test_segment (2, 255, 0, 4);

  packet.flow.protocol = FP_PROTOCOL_UDP;
  for (guint i = 0; i < 3; i++)
    {
      const FpTime time = (FpTime)1000 * i;

      packet.packet.tag = i;
      fp_test_receive (network, 2, time, packet);
      fp_test_send (network, 2, time + 1, packet);
      fp_test_receive (network, 0, time + 10, packet);
      /* The last comes twice to one host, and to no other. */
      fp_test_receive (network, i < 2 ? 1 : 0, time + 30 + (FpTime)20 * i, packet);
    }

  g_autoptr (FpSync) sync = fp_test_network_sync (network, NULL);
  g_assert_cmpuint (sync->n_broadcasts, ==, 2);
  g_assert_cmpuint (sync->pairs.len, ==, 1);
  g_assert_cmpfloat (sync->pairs.data[0].broadcast_delays[FP_BEFORE].mean, ==, 30);
  g_assert_cmpfloat (sync->pairs.data[0].broadcast_delays[FP_BEFORE].deviation, ==, 10);
  g_assert_cmpfloat (sync->broadcast_deviations[FP_BEFORE].mean, ==, 15);
}

static void
test_quota (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (2);

  for (FpTime time = 0; time < 100; time += 10)
    fp_test_message (network, 0, 1, time, time + 5);

  g_autoptr (FpSync) sync = fp_test_network_sync (network, &(FpSyncOptions){ .max_packets = 6 });
  g_assert_cmpuint (sync->pairs.data[0].directions[0].messages.len, ==, 3);
  g_assert_nonnull (strstr (sync->warnings->pdata[0], "first 3 packets"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tcp/repeats", test_repeats);
  g_test_add_func ("/tcp/offloading", test_offloading);
  g_test_add_func ("/tcp/connections", test_connections);
  g_test_add_func ("/tcp/stacked-devices", test_stacked_devices);
  g_test_add_func ("/tcp/router", test_router);
  g_test_add_func ("/tcp/loopback", test_loopback);
  g_test_add_func ("/tcp/exchange", test_exchange);
  g_test_add_func ("/tcp/quota", test_quota);
  g_test_add_func ("/udp/broadcasts", test_broadcasts);
  return g_test_run ();
}
