#include "config.h"

#include "base/fp-text.h"
#include "base/fp-time-parse.h"
#include "cli/fp-commands.h"
#include "cli/fp-terminal.h"
#include "record/fp-recorder.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

typedef struct
{
  FpRecordRequest request;
  gboolean use_perf;
  gboolean all;
  gboolean is_dry_run;
  char *duration;
  char *call_graph;
} Options;

static void
clear_options (Options *options)
{
  g_free (options->request.folder);
  g_strfreev (options->request.program);
  g_free (options->duration);
  g_free (options->call_graph);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

static const char *
find_mistake (const FpInvocation *call, Options *options)
{
  FpRecordRequest *request = &options->request;

  if (call->output.path == NULL)
    return _ ("Name the folder to record into with -o");
  if ((request->program != NULL) + (request->pid != 0) + options->all != 1)
    return _ ("Say what to record: one of “-- PROGRAM”, --pid and --all");
  if (request->pid < 0)
    return _ ("--pid must be the id of a process");
  if (options->call_graph != NULL && !options->use_perf)
    return _ ("--call-graph needs --perf");
  if (options->duration == NULL)
    return NULL;
  if (request->program != NULL)
    return _ ("--duration needs --pid or --all: a program is recorded until it ends");

  const char *end = strchr (options->duration, '\0');
  if ((fp_parse_decimal (options->duration, end, 9, &request->duration) != end
       && !fp_parse_duration (options->duration, &request->duration))
      || request->duration <= 0)
    return _ ("--duration must be a time such as 10s or 500ms");
  return NULL;
}

static gboolean
parse (FpInvocation *call, Options *options, GError **error)
{
  static const char *const call_graphs[] = { "fp", "dwarf", NULL };
  FpRecordRequest *request = &options->request;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &call->output.path,
      N_ ("Record into this new folder"), N_ ("DIR") },
    { "kernel", 'k', 0, G_OPTION_ARG_NONE, &request->with_kernel,
      N_ ("Record the scheduler too, for thread states and the critical path") },
    { "perf", 0, 0, G_OPTION_ARG_NONE, &options->use_perf,
      N_ ("Sample with perf, which needs no instrumentation, instead of LTTng") },
    { "call-graph", 0, 0, G_OPTION_ARG_FILENAME, &options->call_graph,
      N_ ("How perf finds stacks; dwarf needs no frame pointers"), "fp|dwarf" },
    { "pid", 'p', 0, G_OPTION_ARG_INT, &request->pid,
      N_ ("Record a process that is already running"), N_ ("PID") },
    { "all", 'a', 0, G_OPTION_ARG_NONE, &options->all, N_ ("Record everything that is running") },
    { "duration", 'd', 0, G_OPTION_ARG_FILENAME, &options->duration,
      N_ ("With --pid or --all: stop after this long, not at Ctrl+C"), N_ ("TIME") },
    { "dry-run", 'n', 0, G_OPTION_ARG_NONE, &options->is_dry_run,
      N_ ("Print the commands instead of running them") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->program, NULL,
      N_ ("[-- PROGRAM [ARGUMENT...]]") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (context, call->summary);
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &call->arguments, error))
    return FALSE;

  const char *mistake = find_mistake (call, options);
  if (mistake != NULL)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, mistake);
      return FALSE;
    }

  const int call_graph
      = fp_parse_choice ("--call-graph", options->call_graph, call_graphs, 0, error);
  if (call_graph < 0)
    return FALSE;
  request->tracer = options->use_perf ? FP_TRACER_PERF : FP_TRACER_LTTNG;
  request->call_graph = call_graphs[call_graph];
  request->folder = g_canonicalize_filename (call->output.path, NULL);
  return TRUE;
}

/* Never freed, since a signal may come at any time. */
static FpRecorder *recorder;

static void
on_signal (int number, siginfo_t *info, void *context)
{
  /* What the terminal sends has reached the program already. */
  fp_recorder_stop (recorder, info->si_code != SI_KERNEL ? number : 0);
}

/* Ctrl+C, SIGTERM and SIGHUP end the recording rather than this program. */
static void
catch_signals (void)
{
  const struct sigaction action
      = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };

  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  sigaction (SIGHUP, &action, NULL);
}

gboolean
fp_record_command (FpInvocation *call, GError **error)
{
  g_auto (Options) options = { 0 };

  if (!parse (call, &options, error))
    return FALSE;
  if (options.is_dry_run)
    {
      g_autofree char *script = fp_record_request_to_script (&options.request);

      fputs (script, stdout);
      return TRUE;
    }

  recorder = fp_recorder_new (&options.request, error);
  if (recorder == NULL)
    return FALSE;
  catch_signals ();
  if (options.request.program == NULL)
    fprintf (stderr, "%s\n", _ ("Recording. Ctrl+C stops it."));

  const gboolean has_recorded = fp_recorder_run (recorder, NULL, error);
  const GPtrArray *warnings = fp_recorder_get_warnings (recorder);
  for (guint i = 0; i < warnings->len; i++)
    fp_terminal_print_warning (warnings->pdata[i]);
  if (!has_recorded)
    return FALSE;

  g_autofree char *quoted = g_shell_quote (call->output.path);
  g_autofree char *name = fp_text_sanitize (quoted, -1);
  fprintf (stderr, _ ("Recorded. To look at it, run: flamepath %s\n"), name);
  return TRUE;
}
