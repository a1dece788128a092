/* Thread 1 of host 0 waits from 10 to 50 for thread 2, which runs throughout. Times are
 * milliseconds. */
#include "critpath/fp-critical-path.h"
#include "fp-test-network.h"

#define MS G_GINT64_CONSTANT (1000000)

static guint32
add_thread (FpTestNetwork *network, guint host, gint64 tid, gboolean waits)
{
  FpBuilder *builder = network->hosts.data[host].builder;
  const guint32 id = fp_builder_get_thread (builder, tid, tid, 0);
  FpThread *thread = &fp_builder_get_capture (builder)->threads.data[id];
  const FpTime times[] = { 0, 10 * MS, 50 * MS };

  fp_builder_count_events (builder, 1, 0, 60 * MS);
  for (guint i = 0; i < (waits ? 3 : 1); i++)
    {
      FP_COLUMN_APPEND (thread->states.times, times[i]);
      FP_COLUMN_APPEND (thread->states.changes, i == 1 ? (FpStateChange){ 0, FP_STATE_WAIT_NETWORK }
                                                       : (FpStateChange){ FP_NONE, FP_STATE_USER });
    }
  if (waits)
    FP_COLUMN_APPEND (thread->wakeups, (FpWakeup){ 50 * MS, FP_NONE, 0, FP_NO_NAME });
  return id;
}

static FpTestPacket
from_thread (FpTestPacket packet, guint32 thread)
{
  packet.packet.thread = thread;
  return packet;
}

static FpTestNetwork *
new_network (void)
{
  FpTestNetwork *network = fp_test_network_new (2);

  add_thread (network, 0, 1, TRUE);
  add_thread (network, 1, 2, FALSE);
  return network;
}

/* As "TID:STATE:END ...", with "?" where the clocks are blamed. `offset` is host 1's correction. */
static void
assert_path (FpTestNetwork *network, gint64 offset, const char *expected)
{
  g_autoptr (FpRecording) recording = fp_test_network_record (
      network, &(FpSyncOptions){ .keep_clocks = TRUE,
                                 .offsets = &(FpClockOffset){ "1", offset },
                                 .n_offsets = 1 });
  g_autoptr (FpCriticalPath) path
      = fp_critical_path_new (recording, 0, (FpRange){ 10 * MS, 50 * MS }, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  FpTime end = 10 * MS;

  for (gsize i = 0; i < path->spans.len; i++)
    {
      const FpSpan *span = &path->spans.data[i];

      g_assert_cmpint (span->range.from, ==, end);
      end = span->range.to;
      g_string_append_printf (text, "%s%d:%s:%d", i > 0 ? " " : "",
                              (int)recording->threads.data[span->thread].data->tid,
                              fp_state_get_nick (span->state), (int)(end / MS));
      if (path->causes.data[i].gap == FP_GAP_CLOCKS)
        g_string_append_c (text, '?');
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_clocks (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();

  fp_test_send (network, 1, 40 * MS, from_thread (fp_test_segment (1, 0, 0, 10), 0));
  fp_test_receive (network, 0, 49 * MS, fp_test_segment (1, 0, 0, 10));
  assert_path (network, 0, "2:running:40 2:network:50");
  assert_path (network, 10 * MS, "2:running:50");
  assert_path (network, 5000 * MS, "2:network:50?");
  assert_path (network, -5000 * MS, "2:network:50");
}

static void
test_merged_and_split (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();

  fp_test_send (network, 1, 20 * MS, from_thread (fp_test_segment (1, 0, 0, 10), 0));
  fp_test_send (network, 1, 30 * MS, from_thread (fp_test_segment (1, 0, 10, 100), 0));
  fp_test_send (network, 1, 40 * MS, from_thread (fp_test_segment (1, 0, 110, 10), 0));
  fp_test_receive (network, 0, 49 * MS, fp_test_segment (1, 0, 0, 50));
  assert_path (network, 0, "2:running:30 2:network:50");
}

static void
test_retransmission (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();

  fp_test_send (network, 1, 20 * MS, from_thread (fp_test_segment (1, 0, 0, 10), 0));
  fp_test_send (network, 1, 45 * MS, fp_test_segment (1, 0, 0, 10));
  fp_test_receive (network, 0, 49 * MS, fp_test_segment (1, 0, 0, 10));
  assert_path (network, 0, "2:running:20 2:network:50");
}

static void
test_kernel_reply (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();

  fp_test_send (network, 1, 20 * MS, from_thread (fp_test_segment (1, 0, 0, 10), 0));
  fp_test_send (network, 1, 45 * MS, fp_test_segment (1, 0, 10, 0));
  fp_test_receive (network, 0, 49 * MS, fp_test_segment (1, 0, 10, 0));
  assert_path (network, 0, "1:network:50");
}

/* Of three receptions, only the middle one is on the connection that the thread writes to. */
static void
test_several_receptions (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();

  fp_test_send (network, 0, 5 * MS, from_thread (fp_test_segment (0, 1, 0, 10), 0));
  for (guint i = 0; i < 3; i++)
    {
      FpTestPacket packet = fp_test_segment (1, 0, 0, 10);

      packet.flow.source_port += i - 1;
      fp_test_send (network, 1, (20 + 10 * i) * MS, from_thread (packet, 0));
      fp_test_receive (network, 0, 49 * MS + i, packet);
    }
  assert_path (network, 0, "2:running:30 2:network:50");
}

static void
test_loopback (gconstpointer protocol)
{
  g_autoptr (FpTestNetwork) network = new_network ();
  FpTestPacket packet = fp_test_segment (1, 0, 0, 10);

  packet.flow.protocol = GPOINTER_TO_UINT (protocol);
  packet.flow.source = packet.flow.destination = (FpIpAddress){ 0, 1 };
  fp_test_send (network, 0, 48 * MS, from_thread (packet, add_thread (network, 0, 3, FALSE)));
  fp_test_receive (network, 0, 49 * MS, packet);
  assert_path (network, 0, "3:running:48 3:network:50");
}

static FpTestPacket
make_datagram (void)
{
  FpTestPacket packet = fp_test_segment (1, 0, 0, 10);

  packet.flow.protocol = FP_PROTOCOL_UDP;
  return packet;
}

static void
test_like_datagrams_over_loopback (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();
  const guint32 sender = add_thread (network, 0, 3, FALSE);
  FpTestPacket packet = make_datagram ();

  packet.flow.source = packet.flow.destination = (FpIpAddress){ 0, 1 };
  for (FpTime time = 8 * MS; time < 60 * MS; time += 40 * MS)
    {
      fp_test_send (network, 0, time, from_thread (packet, sender));
      fp_test_receive (network, 0, time + MS, packet);
    }
  assert_path (network, 0, "3:running:48 3:network:50");
}

/* The sender's trace has only one of the two. */
static void
test_like_datagrams_between_hosts (void)
{
  g_autoptr (FpTestNetwork) network = new_network ();

  fp_test_send (network, 1, 20 * MS, from_thread (make_datagram (), 0));
  fp_test_receive (network, 0, 9 * MS, make_datagram ());
  fp_test_receive (network, 0, 49 * MS, make_datagram ());
  assert_path (network, 0, "1:network:50");
}

static void
test_routed_datagram (void)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (3);

  add_thread (network, 0, 1, TRUE);
  add_thread (network, 1, 2, FALSE);
  fp_test_send (network, 1, 20 * MS, from_thread (make_datagram (), 0));
  fp_test_receive (network, 2, 30 * MS, make_datagram ());
  fp_test_send (network, 2, 31 * MS, make_datagram ());
  fp_test_receive (network, 0, 49 * MS, make_datagram ());
  assert_path (network, 0, "2:running:20 2:network:50");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/path/clocks", test_clocks);
  g_test_add_func ("/path/merged-and-split", test_merged_and_split);
  g_test_add_func ("/path/retransmission", test_retransmission);
  g_test_add_func ("/path/kernel-reply", test_kernel_reply);
  g_test_add_func ("/path/several-receptions", test_several_receptions);
  g_test_add_data_func ("/path/loopback-tcp", GUINT_TO_POINTER (FP_PROTOCOL_TCP), test_loopback);
  g_test_add_data_func ("/path/loopback-udp", GUINT_TO_POINTER (FP_PROTOCOL_UDP), test_loopback);
  g_test_add_func ("/path/udp/alike-over-loopback", test_like_datagrams_over_loopback);
  g_test_add_func ("/path/udp/alike-between-hosts", test_like_datagrams_between_hosts);
  g_test_add_func ("/path/udp/routed", test_routed_datagram);
  return g_test_run ();
}
