#include "model/fp-roles.h"

#include <string.h>

/* The kernel keeps this much of a task's name. */
#define MAX_NAME_LENGTH 15

static const char *
skip_folders (const char *path)
{
  const char *slash = strrchr (path, '/');
  return slash != NULL ? slash + 1 : path;
}

gboolean
fp_name_is_launcher (const char *name)
{
  static const char *const launchers[]
      = { "perf", "perf-exec", "trace-cmd", "flamepath", "flamepath-cli", NULL };

  name = skip_folders (name);
  /* Debian has shipped a perf for each kernel: "perf_5.10". */
  return g_strv_contains (launchers, name)
         || (g_str_has_prefix (name, "perf_") && g_ascii_isdigit (name[strlen ("perf_")]));
}

gboolean
fp_name_is_tracer (const char *name)
{
  static const char *const others[]
      = { "lttng", "lttng-sessiond", "lttng-consumerd", "lttng-relayd", "lttng-runas", NULL };

  return fp_name_is_launcher (name) || g_strv_contains (others, skip_folders (name));
}

gboolean
fp_path_is_program (const char *path)
{
  return path[0] == '/' && path[1] != '/' && !g_str_has_suffix (path, ".so")
         && strstr (skip_folders (path), ".so.") == NULL;
}

static gboolean
is_named_by (const FpCapture *capture, guint32 process, const char *path)
{
  const char *name = fp_capture_get_name (capture, capture->processes.data[process].name);

  return *name != '\0' && strncmp (name, skip_folders (path), MAX_NAME_LENGTH) == 0;
}

/* The first that ran under the name, which is not the tracer's. */
static guint32
find_process_by_name (const FpCapture *capture, const char *path)
{
  for (gsize i = 0; i < capture->threads.len && !fp_name_is_tracer (path); i++)
    if (is_named_by (capture, capture->threads.data[i].process, path))
      return capture->threads.data[i].process;
  return FP_NONE;
}

/* From "-p 12", "-p12", "--pid 12" or "--pid=12,13". */
static guint32
find_attached_process (const FpCapture *capture, char *const *words)
{
  for (; *words != NULL && !g_str_equal (*words, "--"); words++)
    {
      const char *value = g_str_has_prefix (*words, "--pid") ? *words + strlen ("--pid")
                          : g_str_has_prefix (*words, "-p")  ? *words + strlen ("-p")
                                                             : "none";

      if (*value == '\0' && words[1] != NULL)
        value = words[1];

      const gint64 pid = g_ascii_strtoll (value + (*value == '='), NULL, 10);
      for (gsize i = 0; pid > 0 && i < capture->processes.len; i++)
        if (capture->processes.data[i].pid == pid)
          return i;
    }
  return FP_NONE;
}

/* The recorded command follows "--", or else starts with the first word that names its process.
 * Finds `program` if that is not known yet. */
static char **
find_recorded_command (FpCapture *capture, char **words)
{
  for (char **word = words; *word != NULL; word++)
    if (g_str_equal (*word, "--") && word[1] != NULL)
      {
        if (capture->program == FP_NONE)
          capture->program = find_process_by_name (capture, word[1]);
        return word + 1;
      }
  /* A long command would cost a search of the threads for each word. */
  for (char **word = words; *word != NULL && word < words + 256; word++)
    {
      if (word > words && (g_str_equal (word[-1], "-o") || g_str_equal (word[-1], "--output")))
        continue;
      if (capture->program == FP_NONE)
        capture->program = find_process_by_name (capture, *word);
      if (capture->program != FP_NONE && is_named_by (capture, capture->program, *word))
        return word;
    }
  return NULL;
}

static void
read_tracer_command (FpCapture *capture)
{
  g_auto (GStrv) words
      = g_strsplit (fp_capture_get_name (capture, capture->tracer_command), " ", -1);
  char **command = find_recorded_command (capture, words);
  FpProcess *program
      = capture->program != FP_NONE ? &capture->processes.data[capture->program] : NULL;

  if (program != NULL && command != NULL)
    {
      g_autofree char *line = g_strjoinv (" ", command);
      program->command_line = fp_names_intern (capture->names, line, -1);
    }
  /* "perf record -a sleep 5" records the others. */
  if (program != NULL && is_named_by (capture, capture->program, "sleep"))
    {
      program->is_tracer = TRUE;
      capture->program = FP_NONE;
    }

  const guint32 attached = find_attached_process (capture, words);
  if (capture->program == FP_NONE)
    {
      capture->program = attached;
      capture->program_start = FP_TIME_MIN;
    }
}

/* The one process with calls whose parent has none, or FP_NONE. */
static guint32
find_instrumented_root (const FpCapture *capture)
{
  g_autofree gboolean *has_calls = g_new0 (gboolean, capture->processes.len + 1);
  guint32 root = FP_NONE;

  for (gsize i = 0; i < capture->threads.len; i++)
    has_calls[capture->threads.data[i].process] |= capture->threads.data[i].lanes.len > 0;
  for (guint32 i = 0; i < capture->processes.len; i++)
    {
      const FpProcess *process = &capture->processes.data[i];

      if (!has_calls[i] || process->pid <= 0 || process->is_tracer
          || (process->parent != FP_NONE && has_calls[process->parent]))
        continue;
      if (root != FP_NONE)
        return FP_NONE;
      root = i;
    }
  return root;
}

static FpTime
find_start (const FpCapture *capture, guint32 process)
{
  FpTime birth = FP_TIME_MAX;

  for (gsize i = 0; i < capture->threads.len; i++)
    if (capture->threads.data[i].process == process)
      birth = MIN (birth, capture->threads.data[i].life.from);
  return MAX (birth != FP_TIME_MAX ? birth : FP_TIME_MIN,
              capture->processes.data[process].exec_time);
}

void
fp_capture_assign_roles (FpCapture *capture)
{
  for (gsize i = 0; i < capture->processes.len; i++)
    {
      FpProcess *process = &capture->processes.data[i];
      process->is_tracer = fp_name_is_tracer (fp_capture_get_name (capture, process->name));
    }
  read_tracer_command (capture);
  if (capture->program == FP_NONE)
    capture->program = find_instrumented_root (capture);
  if (capture->program != FP_NONE)
    {
      capture->processes.data[capture->program].is_tracer = FALSE;
      if (capture->program_start == FP_TIME_MIN)
        capture->program_start = find_start (capture, capture->program);
    }
  capture->program_start = CLAMP (capture->program_start, capture->range.from, capture->range.to);
}
