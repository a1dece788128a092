/* Prints the seconds of CPU time that synchronising 100,000 and 1,000,000 packets takes. */
#include "fp-test-network.h"

#include <time.h>

#define N_HOSTS 4

static double
measure (guint n_packets)
{
  g_autoptr (FpTestNetwork) network = fp_test_network_new (N_HOSTS);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  double least = INFINITY;

  for (guint i = 0; i < n_packets / 2; i++)
    {
      const guint server = 1 + i / 2 % (N_HOSTS - 1);
      const guint from = i % 2 == 0 ? 0 : server;
      const guint to = server - from;
      const FpTime time = FP_TEST_EPOCH + (FpTime)i * 100000;
      FpTestPacket packet = fp_test_segment (from, to, i / (2 * (N_HOSTS - 1)) * 100, 100);

      packet.packet.acknowledgement = packet.packet.sequence + 100 * (i % 2);
      fp_test_send (network, from, time + (FpTime)from * 1000000000, packet);
      fp_test_receive (network, to,
                       time + (FpTime)to * 1000000000 + g_rand_int_range (random, 20000, 90000),
                       packet);
    }
  /* The first round also builds the captures. */
  for (int round = 0; round < 4; round++)
    {
      const clock_t start = clock ();
      g_autoptr (FpSync) sync = fp_test_network_sync (network, NULL);

      least = fmin (least, (double)(clock () - start) / CLOCKS_PER_SEC);
      g_assert_cmpint (sync->pairs.data[0].fit.quality, ==, FP_QUALITY_ACCURATE);
    }
  return least;
}

int
main (void)
{
  g_print ("small %g\nlarge %g\n", measure (100000), measure (1000000));
  return EXIT_SUCCESS;
}
