/* Hosts with known clocks, on links with jitter and loss. */
#include "fp-test-network.h"
#include "paint/clocks/fp-clock-map.h"
#include "paint/clocks/fp-clock-plot.h"

#define MAX_HOSTS 50
#define DURATION 60e9

typedef struct
{
  GRand *random;
  FpTestNetwork *network;
  FpClock clocks[MAX_HOSTS]; /* from true time to each host's */
} World;

static FpTime
read_clock (const World *world, guint host, double time)
{
  return fp_clock_to_reference (&world->clocks[host], FP_TEST_EPOCH + (gint64)time);
}

static void
add_link (World *world, guint a, guint b)
{
  const double latency = pow (10, g_rand_double_range (world->random, 3, 7));
  const int n_segments = g_rand_int_range (world->random, 30, 200);

  for (int i = 0; i < n_segments; i++)
    {
      const guint from = i % 2 == 0 ? a : b;
      const guint to = a + b - from;
      const FpTestPacket packet = fp_test_segment (from, to, 100 * (i / 2), 100);
      const int fate = g_rand_int_range (world->random, 0, 20);
      const double sent = (i + g_rand_double (world->random) / 2) * DURATION / n_segments;
      const double arrival
          = sent + latency * ((from == a ? 1 : 3) - 5 * log (1 - g_rand_double (world->random)));

      /* Lost for good; lost and sent again; sent again needlessly; duplicated. */
      fp_test_send (world->network, from, read_clock (world, from, sent), packet);
      if (fate == 1 || fate == 2)
        fp_test_send (world->network, from, read_clock (world, from, arrival + 1e8), packet);
      if (fate > 1)
        fp_test_receive (world->network, to, read_clock (world, to, arrival), packet);
      if (fate == 1 || fate == 3)
        fp_test_receive (world->network, to, read_clock (world, to, arrival + 2e8), packet);
    }
}

static World
make_world (guint seed, guint n_hosts)
{
  World world = { g_rand_new_with_seed (seed), fp_test_network_new (n_hosts) };

  for (guint i = 0; i < n_hosts; i++)
    world.clocks[i]
        = (FpClock){ FP_TEST_EPOCH, (gint64)g_rand_double_range (world.random, -1e12, 1e12),
                     g_rand_double_range (world.random, -2e-4, 2e-4) };
  /* A tree, and half as many links again that close loops. */
  for (guint i = 1; i < n_hosts; i++)
    {
      const guint first = g_rand_int_range (world.random, 0, (int)i);
      const guint second = g_rand_int_range (world.random, 0, (int)i);

      add_link (&world, first, i);
      if (second != first && g_rand_boolean (world.random))
        add_link (&world, second, i);
    }
  g_clear_pointer (&world.random, g_rand_free);
  return world;
}

static void
check_host (const World *world, const FpSync *sync, guint id)
{
  const FpSyncHost *host = &sync->hosts.data[id];
  const FpRange range = ((const FpCapture *)world->network->captures->pdata[id])->range;

  g_assert_true (host->is_bounded);
  for (int step = -2; step <= 12; step++)
    {
      const FpTime own = read_clock (world, id, step * DURATION / 10);
      const FpTime truth = read_clock (world, sync->reference, step * DURATION / 10);
      const FpRange bounds = fp_sync_get_bounds (sync, id, own);

      g_assert_cmpint (bounds.from, <=, truth);
      g_assert_cmpint (truth, <=, bounds.to);
      g_assert_cmpint (bounds.to - bounds.from, <, 2000000000);
      if (own >= range.from && own <= range.to)
        g_assert_cmpfloat (ABS (fp_clock_to_reference (&host->clock, own) - truth), <=,
                           host->accuracy);
    }
}

static void
test_clocks (void)
{
  for (guint seed = 0; seed < 2 * (MAX_HOSTS - 1); seed++)
    {
      const guint n_hosts = 2 + seed / 2;
      const World world = make_world (seed, n_hosts);
      g_autoptr (FpTestNetwork) network = world.network;
      g_autoptr (FpSync) sync = fp_test_network_sync (
          network, &(FpSyncOptions){ .reference = seed % 2 == 0 ? NULL : "1" });

      g_test_message ("seed %u", seed);
      for (guint i = 0; i < n_hosts; i++)
        check_host (&world, sync, i);
      for (gsize i = 0; i < sync->pairs.len; i++)
        {
          g_assert_cmpint (sync->pairs.data[i].fit.quality, ==, FP_QUALITY_ACCURATE);
          g_assert_cmpuint (fp_host_pair_count_inversions (&sync->pairs.data[i], FP_AFTER), ==, 0);
        }
    }
}

/* A hull's vertex is drawn at its time and its distance from the middle line, at any zoom. */
static void
test_hits (void)
{
  const World world = make_world (1, 2);
  g_autoptr (FpTestNetwork) network = world.network;
  g_autoptr (FpRecording) recording = fp_test_network_record (network, NULL);
  g_autoptr (FpLabelCache) labels = fp_label_cache_new (NULL);
  const FpHostPair *pair = &recording->sync->pairs.data[0];
  const FpTime *at = pair->fit.hulls[0].data[pair->fit.touches[0][0]].at;
  const FpPlotPoint data = { (double)(at[0] - recording->range.from),
                             -fp_clock_measure (&pair->fit.middle, at[0], at[1]) };
  const cairo_rectangle_t area = { 0, 0, 800, 400 };
  FpClockPlot plot = fp_clock_plot_new (recording, pair, FP_CLOCK_PLOT_MESSAGES);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 800, 400);
  cairo_t *cr = cairo_create (surface);

  for (int step = 0; step < 12; step++)
    {
      const FpPlotFrame frame = fp_plot_frame_new (plot.window, &area, labels);
      const FpPlotPoint pixel = fp_plot_frame_to_pixel (&frame, data);
      FpClockPlotHit hit;

      fp_clock_plot_paint (&plot, fp_palette_get (FALSE), labels, cr, &area);
      g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
      g_assert_true (fp_clock_plot_hit (&plot, &frame, pixel, &hit));
      g_assert_cmpint (hit.message->point.at[0], ==, at[0]);
      g_free (hit.text);
      plot.window = fp_plot_frame_zoom (&frame, pixel, (FpPlotPoint){ 20, 20 });
    }
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  const FpClockMap map = { recording->sync, { FP_CLOCK_MAP_WINDOW, area }, FP_CLOCK_MAP_NOTHING };
  g_assert_cmpuint (fp_clock_map_hit (&map, labels, (FpPlotPoint){ 400, 200 }).pair, ==, 0);
  g_assert_cmpuint (fp_clock_map_hit (&map, labels, (FpPlotPoint){ 400, 20 }).pair, ==, FP_NONE);
  g_assert_cmpuint (fp_clock_map_hit (&map, labels, (FpPlotPoint){ 40, 200 }).host, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/simulation/clocks", test_clocks);
  g_test_add_func ("/simulation/hits", test_hits);
  return g_test_run ();
}
