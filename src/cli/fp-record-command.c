#include "config.h"

#include "base/fp-text.h"
#include "base/fp-time-parse.h"
#include "cli/fp-commands.h"
#include "cli/fp-terminal.h"
#include "record/fp-child.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

typedef struct
{
  FpRecordRequest request;
  gboolean use_perf;
  gboolean all;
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
    { "dry-run", 'n', 0, G_OPTION_ARG_NONE, &request->is_dry_run,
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
  request->call_graph = call_graphs[call_graph];
  request->folder = g_canonicalize_filename (call->output.path, NULL);
  return TRUE;
}

static gboolean
check_target (const FpRecordRequest *request, GError **error)
{
  g_autofree char *program
      = request->program != NULL ? g_find_program_in_path (request->program[0]) : NULL;

  if (request->program != NULL && program == NULL)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("There is no program “%s”"),
                 request->program[0]);
  else if (request->pid != 0 && kill (request->pid, 0) != 0 && errno == ESRCH)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("There is no process %d"), request->pid);
  else
    return TRUE;
  return FALSE;
}

static gboolean
make_folder (const char *folder, GError **error)
{
  if (g_mkdir_with_parents (folder, 0777) != 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("Cannot make “%s”: %s"), folder,
                   g_strerror (errno));
      return FALSE;
    }

  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  if (dir != NULL && g_dir_read_name (dir) != NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                   _ ("“%s” is not empty. Record into a new folder"), folder);
      return FALSE;
    }
  return dir != NULL;
}

/* A file that cannot be saved costs only names, and only on another machine. */
static void
save_file (const char *path, const char *target_path)
{
  g_autoptr (GFile) source = g_file_new_for_path (path);
  g_autoptr (GFile) target = g_file_new_for_path (target_path);
  g_autofree char *parent = g_path_get_dirname (target_path);
  g_autoptr (GError) error = NULL;

  g_mkdir_with_parents (parent, 0777);
  if (!g_file_copy (source, target, G_FILE_COPY_OVERWRITE | G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL,
                    NULL, NULL, &error))
    {
      g_prefix_error (&error, _ ("“%s” was not saved: "), path);
      fp_terminal_print_warning (error->message);
      g_remove (target_path);
    }
}

static void
save_names (const FpRecordRequest *request, const GPtrArray *binaries)
{
  g_autofree char *kallsyms = g_build_filename (request->folder, "kallsyms", NULL);

  for (guint i = 0; i < binaries->len; i++)
    {
      g_autofree char *inside = g_canonicalize_filename (binaries->pdata[i], "/");
      g_autofree char *target = g_build_filename (request->folder, "sysroot", inside, NULL);

      /* perf lists /proc/kcore, which is all of the machine's memory. */
      if (g_file_test (inside, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix (inside, "/proc/"))
        save_file (inside, target);
    }
  if (request->with_kernel)
    save_file ("/proc/kallsyms", kallsyms);
}

gboolean
fp_record_command (FpInvocation *call, GError **error)
{
  g_auto (Options) options = { 0 };
  const FpRecordRequest *request = &options.request;
  g_autoptr (GPtrArray) binaries = g_ptr_array_new_with_free_func (g_free);

  if (!parse (call, &options, error)
      || (!request->is_dry_run
          && (!check_target (request, error) || !make_folder (request->folder, error))))
    return FALSE;

  fp_catch_interruptions ();
  if (!request->is_dry_run && request->program == NULL)
    fprintf (stderr, "%s\n", _ ("Recording. Ctrl+C stops it."));
  if (!(options.use_perf ? fp_record_with_perf : fp_record_with_lttng) (request, binaries, error))
    {
      g_rmdir (request->folder);
      return FALSE;
    }
  if (request->is_dry_run)
    return TRUE;

  g_autofree char *quoted = g_shell_quote (call->output.path);
  g_autofree char *name = fp_text_sanitize (quoted, -1);
  save_names (request, binaries);
  fprintf (stderr, _ ("Recorded. To look at it, run: flamepath %s\n"), name);
  return TRUE;
}
