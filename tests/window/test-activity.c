#include "calltree/fp-activity.h"
#include "fp-test-recording.h"

/* The recording lasts 10 ns for each bin. */
static void
test_calls (void)
{
  g_autoptr (FpRecording) recording
      = fp_test_recording_from_calls ("+main@0 +a@9 -@10 -@20480 T2:other +b@15 -@19");
  g_autofree FpActivity *both = fp_activity_new (recording, (FpThreadId[]){ 0, 1 }, 2, NULL, NULL);
  g_autofree FpActivity *other = fp_activity_new (recording, (FpThreadId[]){ 1 }, 1, NULL, NULL);

  g_assert_cmpint (both->kind, ==, FP_ACTIVITY_CALLS);
  g_assert_cmpfloat (both->bins[0], ==, 2);
  g_assert_cmpfloat (both->bins[1], ==, 3);
  g_assert_cmpfloat (both->bins[2], ==, 0);
  g_assert_cmpfloat (both->bins[FP_ACTIVITY_N_BINS - 1], ==, 1);
  g_assert_cmpfloat (other->bins[0], ==, 0);
  g_assert_cmpfloat (other->bins[1], ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/activity/calls", test_calls);
  return g_test_run ();
}
