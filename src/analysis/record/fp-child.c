#include "record/fp-child.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define POLL_MICROSECONDS 20000

static volatile sig_atomic_t interrupted;
static volatile sig_atomic_t foreground_pid;

static void
on_signal (int number, siginfo_t *info, void *context)
{
  interrupted = TRUE;
  /* What the terminal sends has reached the child already. */
  if (foreground_pid > 0 && info->si_code != SI_KERNEL)
    kill (foreground_pid, number);
}

void
fp_catch_interruptions (void)
{
  const struct sigaction action
      = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };

  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  sigaction (SIGHUP, &action, NULL);
}

gboolean
fp_require_tool (const FpRecordRequest *request,
                 const char *tool,
                 const char *package,
                 GError **error)
{
  g_autofree char *path = g_find_program_in_path (tool);

  if (path == NULL && !request->is_dry_run)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                 _ ("“%s” is not installed. On Debian and Ubuntu, install %s"), tool, package);
  return path != NULL || request->is_dry_run;
}

void
fp_print_command (const char *const *argv, const char *ending)
{
  for (gsize i = 0; argv[i] != NULL; i++)
    {
      g_autofree char *quoted = g_shell_quote (argv[i]);
      const gboolean is_plain
          = g_regex_match_simple ("\\A[-\\w./:=,+]+\\z", argv[i], G_REGEX_RAW, 0);

      printf ("%s%s", i > 0 ? " " : "", is_plain ? argv[i] : quoted);
    }
  fputs (ending, stdout);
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
fp_run_tool (const FpRecordRequest *request, const char *const *argv, char **output, GError **error)
{
  if (request->is_dry_run)
    {
      fp_print_command (argv, "\n");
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

gboolean
fp_run_in_foreground (const FpRecordRequest *request,
                      const char *const *settings,
                      const char *const *argv,
                      gboolean *succeeded,
                      GError **error)
{
  *succeeded = TRUE;
  if (request->is_dry_run)
    {
      if (settings != NULL)
        {
          fputs ("env ", stdout);
          fp_print_command (settings, " ");
        }
      fp_print_command (argv, "\n");
      return TRUE;
    }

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
  foreground_pid = pid != NULL ? (int)g_ascii_strtoll (pid, NULL, 10) : 0;
  if (interrupted)
    g_subprocess_send_signal (child, SIGINT);

  const gboolean has_ended = g_subprocess_wait (child, NULL, error);
  foreground_pid = 0;
  *succeeded = has_ended && (g_subprocess_get_successful (child) || interrupted);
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
fp_wait_for_duration (const FpRecordRequest *request)
{
  const gint64 end
      = request->duration > 0 ? g_get_monotonic_time () + request->duration / 1000 : G_MAXINT64;

  if (request->is_dry_run)
    {
      g_autofree char *seconds = fp_format_sleep (request);
      fp_print_command ((const char *[]){ "sleep", seconds, NULL }, "\n");
      return;
    }
  while (!interrupted && g_get_monotonic_time () < end)
    g_usleep (POLL_MICROSECONDS);
}
