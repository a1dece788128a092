#include "critpath/fp-path-words.h"

#include "base/fp-text.h"

#include <glib/gi18n.h>

#define SEPARATOR " › "
#define MIN_OWN_FRAMES 2
#define MAX_OWN_FRAMES 3

/* Less than this is rounding, and more than this is all. */
#define SLIGHT_SHARE 0.05
#define NEARLY_ALL 0.9

char *
fp_format_rough_share (gint64 part, gint64 whole)
{
  const double share = (double)part / (double)whole;

  /* Translators: a percentage */
  return share < 0.01 ? fp_format_share (share) : g_strdup_printf (_ ("%.*f%%"), 0, 100 * share);
}

const char *
fp_state_get_phrase (FpState state)
{
  /* Translators: these end a sentence such as "28% in parse, worker (8), running" */
  static const char *const phrases[FP_N_STATES] = {
    [FP_STATE_USER] = N_ ("running"),
    [FP_STATE_INTERRUPTED] = N_ ("interrupted"),
    [FP_STATE_PREEMPTED] = N_ ("waiting for a CPU"),
    [FP_STATE_BLOCKED] = N_ ("blocked with no known cause"),
    [FP_STATE_WAIT_TIMER] = N_ ("waiting on a timer"),
    [FP_STATE_WAIT_BLOCK_DEVICE] = N_ ("waiting on a disk"),
    [FP_STATE_WAIT_NETWORK] = N_ ("waiting on the network"),
    [FP_STATE_WAIT_USER_INPUT] = N_ ("waiting on user input"),
    [FP_STATE_WAIT_IPI] = N_ ("waiting on another CPU"),
    [FP_STATE_WAIT_IRQ] = N_ ("waiting on an interrupt"),
  };

  return phrases[state] != NULL ? _ (phrases[state]) : _ ("in an unknown state");
}

static const char *
get_file_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

/* Without the version that a library's symbol may have, as in "read@GLIBC_2.2.5". */
static void
prepend_name (GString *text, const FpFunction *function)
{
  const char *version = strstr (function->name, "@GLIBC");

  while (version != NULL && version > function->name && version[-1] == '@')
    version--;
  g_string_prepend_len (text, function->name, version != NULL ? version - function->name : -1);
}

/* As against a library's, or that of a language's runtime that is linked into the program. */
static gboolean
is_programs_own (const FpFunction *function)
{
  static const char *const runtimes[]
      = { "__", "std::", "core::", "alloc::", "runtime.", "runtime/", "syscall.", "internal/" };

  for (gsize i = 0; i < G_N_ELEMENTS (runtimes); i++)
    if (g_str_has_prefix (function->name, runtimes[i]))
      return FALSE;
  return strstr (get_file_name (function->binary), ".so") == NULL;
}

/* Adds the innermost named callers that pass `filter`, if there is one. Past the first few, it
 * stops where the stack has a hole. Returns how many it added. */
static guint
prepend_callers (GString *text,
                 const GArray *stack,
                 const FpFunctions *functions,
                 gboolean (*filter) (const FpFunction *),
                 guint limit)
{
  FpFunctionId last = g_array_index (stack, FpFunctionId, stack->len - 1);
  guint n_added = 0;

  for (guint i = stack->len - 1; i-- > 0 && n_added < limit;)
    {
      const FpFunctionId id = g_array_index (stack, FpFunctionId, i);
      const FpFunction *function = fp_functions_get (functions, id);

      if (function->is_unnamed || g_str_has_prefix (function->name, "__libc_start")
          || (filter != NULL && !filter (function)))
        {
          if (n_added >= MIN_OWN_FRAMES)
            break;
        }
      else if (id != last)
        {
          prepend_name (g_string_prepend (text, SEPARATOR), function);
          last = id;
          n_added++;
        }
    }
  return n_added;
}

char *
fp_contributor_name_frames (const FpContributor *contributor, const FpRecording *recording)
{
  const FpFunction *innermost = fp_contributor_get_function (contributor, recording);

  if (innermost == NULL)
    return NULL;

  g_autoptr (GArray) stack = fp_contributor_list_functions (contributor, recording);
  const gboolean is_own = !innermost->is_unnamed && is_programs_own (innermost);
  GString *text = g_string_new (NULL);

  if (!innermost->is_unnamed)
    prepend_name (text, innermost);
  else
    g_string_printf (text, "[%s]",
                     innermost->binary[0] != '\0' ? get_file_name (innermost->binary)
                                                  : _ ("unknown code"));
  if (prepend_callers (text, stack, recording->functions, is_programs_own, MAX_OWN_FRAMES - is_own)
          == 0
      && !is_own)
    prepend_callers (text, stack, recording->functions, NULL, 1);
  if (contributor->is_spread)
    g_string_append (text, SEPARATOR "…");
  return g_string_free (text, FALSE);
}

static char *
name_threads (const FpContributor *contributor, const FpRecording *recording)
{
  const FpThreadInfo *thread = &recording->threads.data[contributor->portion.thread];

  if (contributor->scope == FP_SCOPE_THREAD)
    return g_strdup (thread->label);
  if (contributor->scope == FP_SCOPE_ANY)
    /* Translators: as in "4% in several threads, waiting for a CPU" */
    return g_strdup (_ ("several threads"));
  /* Translators: as in "40% in several threads of cc1, running" */
  return g_strdup_printf (_ ("several threads of %s"),
                          recording->processes.data[thread->process].name);
}

static char *
describe_state (const FpContributor *contributor, const FpRecording *recording)
{
  const FpThreadInfo *thread = &recording->threads.data[contributor->portion.thread];

  if (contributor->interrupt == FP_NO_NAME)
    return g_strdup (fp_state_get_phrase (contributor->state));
  return g_strdup_printf (
      _ ("waiting on the interrupt %s"),
      fp_capture_get_name (recording->hosts.data[thread->host].capture, contributor->interrupt));
}

char *
fp_contributor_describe (const FpContributor *contributor, const FpCriticalPath *path)
{
  const FpRecording *recording = path->recording;
  const double guessed = (double)contributor->guessed / (double)contributor->portion.time;
  g_autofree char *share
      = fp_format_rough_share (contributor->portion.time, fp_critical_path_get_length (path));
  g_autofree char *frames = fp_contributor_name_frames (contributor, recording);
  g_autofree char *threads = name_threads (contributor, recording);
  g_autofree char *state = describe_state (contributor, recording);
  GString *text = g_string_new (NULL);

  if (frames != NULL)
    /* Translators: "28%", "main › parse", "worker (8)" and "running" */
    g_string_printf (text, _ ("%s in %s, %s, %s"), share, frames, threads, state);
  else
    /* Translators: "28%", "worker (8)" and "running" */
    g_string_printf (text, _ ("%s in %s, %s"), share, threads, state);
  if (contributor->client != FP_NONE)
    /* Translators: it follows "28% in parse, server (8), running" */
    g_string_append_printf (text, _ (", on behalf of %s"),
                            recording->threads.data[contributor->client].label);
  if (guessed >= SLIGHT_SHARE)
    g_string_append_printf (text, " (%s)",
                            guessed >= NEARLY_ALL ? _ ("a guess") : _ ("partly a guess"));
  return g_string_free (text, FALSE);
}

char *
fp_contributor_describe_lead (const FpContributor *lead, const FpCriticalPath *path)
{
  g_autofree char *sum = fp_contributor_describe (lead, path);

  /* Translators: %s is such as "90% in collect, worker (8), running". Its parts follow */
  return g_strdup_printf (_ ("In all, %s:"), sum);
}

static char *
describe_parents (const FpRecording *recording, const FpHost *host, guint32 parent)
{
  const guint32 grandparent = host->capture->processes.data[parent].parent;
  const FpProcessInfo *processes = &recording->processes.data[host->first_process];

  if (grandparent == FP_NONE)
    /* Translators: a process */
    return g_strdup_printf (_ ("started by %s"), processes[parent].label);
  /* Translators: a process, and that one's parent */
  return g_strdup_printf (_ ("started by %s under %s"), processes[parent].label,
                          processes[grandparent].label);
}

char *
fp_thread_describe_origin (const FpRecording *recording, FpThreadId thread)
{
  const FpThreadInfo *info = &recording->threads.data[thread];
  const FpHost *host = &recording->hosts.data[info->host];
  const FpProcess *process = &host->capture->processes.data[info->data->process];
  const FpNameId command
      = process->command_line != FP_NO_NAME ? process->command_line : process->executable;
  g_autofree char *parents
      = process->parent != FP_NONE ? describe_parents (recording, host, process->parent) : NULL;

  if (parents != NULL && info->data->creator != FP_NONE)
    {
      g_autofree char *time
          = fp_format_duration ((double)(info->life.from - recording->range.from));
      g_autofree char *who = parents;

      /* Translators: "started by make (128)", and a time from the start of the trace */
      parents = g_strdup_printf (_ ("%s at %s"), who, time);
    }
  if (command == FP_NO_NAME)
    return g_steal_pointer (&parents);
  return g_strjoin (", ", fp_capture_get_name (host->capture, command), parents, NULL);
}

static gboolean
has_namesake (const FpRecording *recording, FpProcessId process)
{
  const FpProcessInfo *processes = recording->processes.data;

  for (FpProcessId i = 0; i < recording->processes.len; i++)
    if (i != process && processes[i].host == processes[process].host
        && g_str_equal (processes[i].name, processes[process].name))
      return TRUE;
  return FALSE;
}

static FpProcessId
get_process (const FpContributor *row, const FpRecording *recording)
{
  return row->scope == FP_SCOPE_THREAD ? recording->threads.data[row->portion.thread].process
                                       : FP_NONE;
}

char *
fp_contributors_describe_origin (const FpContributors *rows,
                                 gsize index,
                                 const FpRecording *recording)
{
  const FpProcessId process = get_process (&rows->data[index], recording);

  for (gsize i = 0; i < index; i++)
    if (get_process (&rows->data[i], recording) == process)
      return NULL;
  return process != FP_NONE && has_namesake (recording, process)
             ? fp_thread_describe_origin (recording, rows->data[index].portion.thread)
             : NULL;
}
