/* Usage: bench-stall TRACE
 * Opens the trace in an idle window, and prints the longest that the main loop was kept from
 * polling, up to a second after the flame graph appeared. "stall-cpu" is the most CPU time that
 * it used between two polls, which means something on a busy machine too. */
#include "app/fp-application.h"
#include "app/fp-window.h"
#include "fp-probe.h"
#include "widgets/flame/fp-flame-view.h"

#define SETTLE_MILLISECONDS 1000
#define LOOK_MILLISECONDS 50

static gint64 last_poll;
static gint64 longest;
static double cpu_at_last_poll;
static double most_cpu;

static double
get_cpu_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void
start_timing (void)
{
  last_poll = g_get_monotonic_time ();
  cpu_at_last_poll = get_cpu_time ();
}

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  longest = MAX (longest, g_get_monotonic_time () - last_poll);
  most_cpu = MAX (most_cpu, get_cpu_time () - cpu_at_last_poll);

  const int result = g_poll (fds, n_fds, timeout);
  start_timing ();
  return result;
}

static gboolean
shows_frames (GtkWidget *widget)
{
  if (FP_IS_FLAME_VIEW (widget))
    {
      g_autofree char *text = fp_flame_view_describe (FP_FLAME_VIEW (widget));
      return gtk_widget_get_mapped (widget) && strstr (text, "row 0") != NULL;
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (shows_frames (child))
      return TRUE;
  return FALSE;
}

static void
finish (gpointer application)
{
  g_print ("stall %g\nstall-cpu %g\n", (double)longest / G_USEC_PER_SEC, most_cpu);
  g_action_group_activate_action (application, "quit", NULL);
}

static gboolean
look (gpointer application)
{
  if (!shows_frames (GTK_WIDGET (gtk_application_get_active_window (application))))
    return G_SOURCE_CONTINUE;
  g_timeout_add_once (SETTLE_MILLISECONDS, finish, application);
  return G_SOURCE_REMOVE;
}

static void
open_trace (gpointer path)
{
  GApplication *application = g_application_get_default ();
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (path);

  start_timing ();
  g_main_context_set_poll_func (NULL, timed_poll);
  fp_window_open_files (
      FP_WINDOW (gtk_application_get_active_window (GTK_APPLICATION (application))), &file, 1);
  g_timeout_add (LOOK_MILLISECONDS, look, application);
}

int
main (int argc, char **argv)
{
  g_autoptr (FpApplication) application = fp_application_new ();

  g_assert_cmpint (argc, ==, 2);
  g_timeout_add_once (3 * SETTLE_MILLISECONDS, open_trace, argv[1]);
  return g_application_run (G_APPLICATION (application), 1, argv);
}
