#include "record/fp-tracers.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* A wait is named by the stack at its switch, so only that tracepoint pays for one. */
static const char *const events_without_stacks[] = {
  "sched:sched_waking",       "sched:sched_wakeup_new",     "sched:sched_process_fork",
  "sched:sched_process_exec", "sched:sched_process_exit",   "irq:irq_handler_entry",
  "irq:irq_handler_exit",     "irq:softirq_entry",          "irq:softirq_exit",
  "irq:softirq_raise",        "timer:hrtimer_expire_entry", "timer:hrtimer_expire_exit",
  "block:block_rq_complete",
};

static void
add_kernel_events (GStrvBuilder *words)
{
  g_strv_builder_add_many (words, "-m", "16M", "-e", "sched:sched_switch", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (events_without_stacks); i++)
    {
      g_autofree char *event = g_strconcat (events_without_stacks[i], "/call-graph=no/", NULL);
      g_strv_builder_add_many (words, "-e", event, NULL);
    }
}

/* A thread's wake-ups happen in other processes, so the scheduler is watched everywhere. */
static gboolean
is_system_wide (const FpRecordRequest *request)
{
  return request->with_kernel || (request->program == NULL && request->pid == 0);
}

static GStrv
build_command (const FpRecordRequest *request, const char *data)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *pid = g_strdup_printf ("%d", request->pid);
  g_autofree char *seconds = fp_format_sleep (request);

  /* 997 samples a second: a prime, so as not to beat with the program's timers. */
  g_strv_builder_add_many (words, "perf", "record", "-o", data, "--no-buildid-cache", "-k",
                           "CLOCK_MONOTONIC", "--call-graph", request->call_graph, "-e",
                           request->with_kernel ? "cpu-clock/freq=997/" : "cpu-clock/freq=997/u",
                           NULL);
  if (request->with_kernel)
    add_kernel_events (words);

  g_strv_builder_add (words, is_system_wide (request) ? "-a" : "--buildid-all");
  if (request->pid != 0 && !is_system_wide (request))
    g_strv_builder_add_many (words, "-p", pid, NULL);

  if (request->program != NULL || request->duration > 0)
    {
      g_strv_builder_add (words, "--");
      g_strv_builder_addv (words, request->program != NULL
                                      ? (const char **)request->program
                                      : (const char *[]){ "sleep", seconds, NULL });
    }
  return g_strv_builder_end (words);
}

/* perf lists "BUILD-ID PATH" for each binary that the program mapped, since a sample's callers can
 * be in any. Of the whole machine it lists only those that samples fell in. */
static gboolean
list_binaries (FpRecorder *recorder, const char *data, GPtrArray *binaries, GError **error)
{
  g_autofree char *output = NULL;

  if (!fp_run_tool (recorder,
                    (const char *[]){ "perf", "buildid-list", "-i", data,
                                      is_system_wide (recorder->request) ? "--with-hits" : NULL,
                                      NULL },
                    &output, error))
    return FALSE;

  g_auto (GStrv) lines = g_strsplit (output, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      const char *path = strstr (*line, " /");

      if (path != NULL)
        g_ptr_array_add (binaries, g_strdup (path + 1));
    }
  return TRUE;
}

gboolean
fp_record_with_perf (FpRecorder *recorder, GPtrArray *binaries, GError **error)
{
  g_autofree char *data = g_build_filename (recorder->request->folder, "perf.data", NULL);
  g_auto (GStrv) argv = build_command (recorder->request, data);
  gboolean succeeded;
  GStatBuf status;

  if (!fp_require_tool (recorder, "perf", "linux-perf (linux-tools-generic)", error)
      || !fp_run_in_foreground (recorder, NULL, (const char *const *)argv, &succeeded, error))
    return FALSE;
  if (recorder->script != NULL)
    return TRUE;

  if (g_stat (data, &status) != 0 || status.st_size == 0)
    {
      g_remove (data);
      g_set_error_literal (
          error, FP_ERROR, FP_ERROR_INPUT,
          _ ("perf recorded nothing. Your own programs need the setting kernel.perf_event_paranoid "
             "at 2 or less; --kernel and --all need root."));
      return FALSE;
    }
  if (!succeeded)
    fp_recorder_warn (recorder, _ ("The program failed. What it did until then is recorded."));
  return list_binaries (recorder, data, binaries, error);
}
