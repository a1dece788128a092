#include "record/fp-child.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define POLL_MICROSECONDS 20000
#define MICROSECONDS_TO_END 2000000

gboolean
fp_require_tool (FpRecorder *recorder, const char *tool, const char *package, GError **error)
{
  g_autofree char *path = g_find_program_in_path (tool);

  if (path == NULL && recorder->script == NULL)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                 _ ("“%s” is not installed. On Debian and Ubuntu, install %s"), tool, package);
  return path != NULL || recorder->script != NULL;
}

void
fp_add_to_script (FpRecorder *recorder, const char *const *argv, const char *ending)
{
  for (gsize i = 0; argv[i] != NULL; i++)
    {
      g_autofree char *quoted = g_shell_quote (argv[i]);
      const gboolean is_plain
          = g_regex_match_simple ("\\A[-\\w./:=,+]+\\z", argv[i], G_REGEX_RAW, 0);

      g_string_append_printf (recorder->script, "%s%s", i > 0 ? " " : "",
                              is_plain ? argv[i] : quoted);
    }
  g_string_append (recorder->script, ending);
}

static void
leave_process_group (gpointer unused)
{
  setpgid (0, 0);
}

GSubprocess *
fp_start_tool (const char *const *argv, GSubprocessFlags flags, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);

  g_subprocess_launcher_set_child_setup (launcher, leave_process_group, NULL, NULL);
  return g_subprocess_launcher_spawnv (launcher, argv, error);
}

static char *
get_text (GBytes *bytes)
{
  return g_bytes_get_size (bytes) > 0
             ? g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
             : g_strdup ("");
}

gboolean
fp_run_tool (FpRecorder *recorder, const char *const *argv, char **output, GError **error)
{
  if (recorder->script != NULL)
    {
      fp_add_to_script (recorder, argv, "\n");
      return TRUE;
    }

  g_autoptr (GSubprocess) tool = fp_start_tool (
      argv, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error);
  g_autoptr (GBytes) said = NULL;
  g_autoptr (GBytes) complained = NULL;

  if (tool == NULL || !g_subprocess_communicate (tool, NULL, NULL, &said, &complained, error))
    return FALSE;
  if (!g_subprocess_get_successful (tool))
    {
      g_autofree char *command = g_strjoinv (" ", (GStrv)argv);
      g_autofree char *complaint = get_text (complained);

      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("“%s” failed:\n%s"), command,
                   g_strchomp (complaint));
      return FALSE;
    }
  if (output != NULL)
    *output = get_text (said);
  return TRUE;
}

/* Asks it to end, and kills it if it does not. */
static void
end_child (GSubprocess *child)
{
  const gint64 deadline = g_get_monotonic_time () + MICROSECONDS_TO_END;

  g_subprocess_send_signal (child, SIGTERM);
  while (g_subprocess_get_identifier (child) != NULL && g_get_monotonic_time () < deadline)
    g_usleep (POLL_MICROSECONDS);
  g_subprocess_force_exit (child);
  g_subprocess_wait (child, NULL, NULL);
}

gboolean
fp_run_in_foreground (FpRecorder *recorder,
                      const char *const *settings,
                      const char *const *argv,
                      gboolean *succeeded,
                      GError **error)
{
  *succeeded = TRUE;
  if (recorder->script != NULL)
    {
      if (settings != NULL)
        {
          g_string_append (recorder->script, "env ");
          fp_add_to_script (recorder, settings, " ");
        }
      fp_add_to_script (recorder, argv, "\n");
      return TRUE;
    }

  if (g_cancellable_set_error_if_cancelled (recorder->cancellable, error))
    return FALSE;

  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS);
  for (gsize i = 0; settings != NULL && settings[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (settings[i], "=", 2);
      g_subprocess_launcher_setenv (launcher, parts[0], parts[1], TRUE);
    }

  g_autoptr (GSubprocess) child = g_subprocess_launcher_spawnv (launcher, argv, error);
  if (child == NULL)
    return FALSE;

  const char *pid = g_subprocess_get_identifier (child);
  g_atomic_int_set (&recorder->foreground_pid,
                    pid != NULL ? (int)g_ascii_strtoll (pid, NULL, 10) : 0);
  if (g_atomic_int_get (&recorder->is_stopped))
    g_subprocess_send_signal (child, SIGINT);

  const gboolean has_ended = g_subprocess_wait (child, recorder->cancellable, error);
  g_atomic_int_set (&recorder->foreground_pid, 0);
  if (!has_ended)
    end_child (child);
  *succeeded = has_ended
               && (g_subprocess_get_successful (child) || g_atomic_int_get (&recorder->is_stopped));
  return has_ended;
}

char *
fp_format_sleep (const FpRecordRequest *request)
{
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (request->duration > 0 ? g_ascii_formatd (seconds, sizeof seconds, "%.9g",
                                                            (double)request->duration / 1e9)
                                         : "infinity");
}

void
fp_wait_for_duration (FpRecorder *recorder)
{
  const FpRecordRequest *request = recorder->request;
  const gint64 end
      = request->duration > 0 ? g_get_monotonic_time () + request->duration / 1000 : G_MAXINT64;

  if (recorder->script != NULL)
    {
      g_autofree char *seconds = fp_format_sleep (request);
      fp_add_to_script (recorder, (const char *[]){ "sleep", seconds, NULL }, "\n");
      return;
    }
  while (!g_atomic_int_get (&recorder->is_stopped)
         && !g_cancellable_is_cancelled (recorder->cancellable) && g_get_monotonic_time () < end)
    g_usleep (POLL_MICROSECONDS);
}
