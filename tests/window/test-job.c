#include "app/fp-job.h"

static int n_freed;

static gpointer
echo (gpointer input, GCancellable *cancellable, GError **error)
{
  return g_strdup (input);
}

static void
append (gpointer log, gpointer result, const GError *error)
{
  g_string_append (log, result);
  g_free (result);
}

static void
free_input (gpointer input)
{
  g_free (input);
  g_atomic_int_inc (&n_freed);
}

static const FpJobFuncs funcs = { echo, append, free_input, g_free };

/* Returns once the work has ended, without letting the main loop deliver it. */
static void
run_undelivered (FpJob *job, const char *input)
{
  const int before = g_atomic_int_get (&n_freed);

  fp_job_start (job, g_strdup (input));
  while (g_atomic_int_get (&n_freed) == before)
    g_usleep (1000);
}

static void
test_newest_wins (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  FpJob *job = fp_job_new (&funcs, log);

  run_undelivered (job, "old");
  run_undelivered (job, "new");
  while (fp_job_is_running (job))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (log->str, ==, "new");
  fp_job_clear (&job);
}

static void
on_finalized (gpointer flag, GObject *job)
{
  g_atomic_int_set ((int *)flag, TRUE);
  g_main_context_wakeup (NULL);
}

static void
test_owner_gone (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  FpJob *job = fp_job_new (&funcs, log);
  int finalized = FALSE;

  g_object_weak_ref (G_OBJECT (job), on_finalized, &finalized);
  run_undelivered (job, "late");
  fp_job_clear (&job);
  while (!g_atomic_int_get (&finalized))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (log->str, ==, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/job/newest-wins", test_newest_wins);
  g_test_add_func ("/job/owner-gone", test_owner_gone);
  return g_test_run ();
}
