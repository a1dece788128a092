#include "app/state/fp-view-state.h"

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
  fp_job_start (job, g_strdup ("new"));
  while (fp_job_is_running (job))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (log->str, ==, "new");
  fp_job_clear (&job);
}

static GAsyncQueue *begun;
static GAsyncQueue *gate;

static gpointer
echo_when_let (gpointer input, GCancellable *cancellable, GError **error)
{
  g_async_queue_push (begun, g_strdup (input));
  g_async_queue_pop (gate);
  return g_strdup (input);
}

static void
test_no_pile_up (void)
{
  static const FpJobFuncs gated = { echo_when_let, append, g_free, g_free };
  g_autoptr (GString) log = g_string_new (NULL);
  FpJob *job = fp_job_new (&gated, log);

  begun = g_async_queue_new_full (g_free);
  gate = g_async_queue_new ();
  fp_job_start (job, g_strdup ("first"));
  g_free (g_async_queue_pop (begun));
  for (int i = 0; i < 20; i++)
    {
      fp_job_start (job, g_strdup_printf ("%d", i));
      g_assert_null (g_async_queue_timeout_pop (begun, 2000));
    }
  g_async_queue_push (gate, job);
  g_async_queue_push (gate, job);
  while (fp_job_is_running (job))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (log->str, ==, "19");
  g_assert_cmpint (g_async_queue_length (begun), ==, 1);
  fp_job_clear (&job);
  g_async_queue_unref (begun);
  g_async_queue_unref (gate);
}

static void
log_change (FpViewState *state, FpViewChange changes, GString *log)
{
  g_string_append (log, changes == FP_CHANGE_SEARCH ? "search;" : "function;");
}

static void
select_function (FpViewState *state)
{
  fp_view_state_set_function (state, 1);
}

static void
test_changes_in_order (void)
{
  g_autoptr (FpViewState) state = fp_view_state_new ();
  g_autoptr (GString) log = g_string_new (NULL);

  g_signal_connect (state, "changed", G_CALLBACK (select_function), NULL);
  g_signal_connect (state, "changed", G_CALLBACK (log_change), log);
  fp_view_state_set_search (state, "main", FALSE);
  g_assert_cmpstr (log->str, ==, "search;function;");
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
  g_test_add_func ("/job/no-pile-up", test_no_pile_up);
  g_test_add_func ("/job/changes-in-order", test_changes_in_order);
  g_test_add_func ("/job/owner-gone", test_owner_gone);
  return g_test_run ();
}
