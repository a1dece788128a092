/* New recordings over the captures of the rpc example. */
#include "load/fp-load.h"

static char *
get_trace (const char *below)
{
  return g_build_filename (g_getenv ("FP_SOURCE_ROOT"), "data/examples/rpc/trace", below, NULL);
}

static void
test_more_and_clocks (void)
{
  g_autofree char *client = get_trace ("client");
  g_autofree char *frontend = get_trace ("frontend");
  g_autoptr (FpRecording) one
      = fp_load (&(FpLoadOptions){ (const char *[]){ client, NULL } }, NULL, NULL, NULL);
  g_autoptr (FpRecording) two = fp_load_more (
      one,
      &(FpLoadOptions){ (const char *[]){ client, frontend, NULL }, .sync.reference = "client" }, 1,
      NULL, NULL, NULL);
  g_autoptr (FpRecording) turned
      = fp_load_clocks (two, &(FpSyncOptions){ .reference = "frontend" }, NULL, NULL);

  /* By truth.json, the frontend's clock is 2.8447 s ahead. */
  g_assert_cmpfloat_with_epsilon ((double)two->hosts.data[1].clock.offset, -2.8447e9, 2e6);
  g_assert_cmpfloat_with_epsilon ((double)turned->hosts.data[0].clock.offset, 2.8447e9, 2e6);
  g_assert_cmpint (turned->hosts.data[1].clock.offset, ==, 0);
  g_assert_true (turned->hosts.data[0].capture == one->hosts.data[0].capture);
}

static void
test_more_of_a_host (void)
{
  g_autofree char *kernel = get_trace ("client/kernel");
  g_autofree char *user = get_trace ("client/ust");
  g_autoptr (FpRecording) half
      = fp_load (&(FpLoadOptions){ (const char *[]){ kernel, NULL } }, NULL, NULL, NULL);
  g_autoptr (FpRecording) whole = fp_load_more (
      half, &(FpLoadOptions){ (const char *[]){ kernel, user, NULL } }, 1, NULL, NULL, NULL);

  g_assert_cmpuint (whole->hosts.len, ==, 1);
  g_assert_true (whole->has_calls && whole->has_states);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reload/more-and-clocks", test_more_and_clocks);
  g_test_add_func ("/reload/more-of-a-host", test_more_of_a_host);
  return g_test_run ();
}
