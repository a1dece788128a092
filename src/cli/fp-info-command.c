#include "base/fp-text.h"
#include "cli/fp-commands.h"
#include "cli/reports/fp-print.h"

#include <glib/gi18n.h>

#define LABEL_WIDTH 20
#define ID_WIDTH 8

static gboolean
has_stacks (const FpRecording *recording)
{
  for (FpThreadId id = 0; id < recording->threads.len; id++)
    if (fp_recording_thread_has_stacks (recording, id))
      return TRUE;
  return FALSE;
}

/* The commands that have something to work on. */
static GStrv
list_analyses (const FpRecording *recording)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (has_stacks (recording))
    g_strv_builder_add_many (names, "flame", "functions", NULL);
  if (recording->has_states)
    g_strv_builder_add (names, "critical-path");
  return g_strv_builder_end (names);
}

static GStrv
list_types (const FpRecording *recording)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (gsize i = 0; i < recording->types.len; i++)
    g_strv_builder_add (names, recording->types.data[i].name);
  return g_strv_builder_end (names);
}

static GStrv
list_hosts (const FpRecording *recording)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (gsize i = 0; i < recording->hosts.len; i++)
    g_strv_builder_add (names, recording->hosts.data[i].name);
  return g_strv_builder_end (names);
}

/* Frees `value`. */
static void
print_fact (GString *text, const char *label, char *value)
{
  fp_print_cell (text, -LABEL_WIDTH, label);
  g_string_append_printf (text, "%s\n", *value != '\0' ? value : "—");
  g_free (value);
}

static char *
join_and_free (GStrv words)
{
  g_auto (GStrv) owned = words;

  return g_strjoinv (", ", owned);
}

static GStrv
list_decoders (const FpRecording *recording)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  FpDecoder decoders = FP_DECODER_ANY;

  for (gsize i = 0; i < recording->hosts.len; i++)
    decoders |= recording->hosts.data[i].capture->decoders;
  if (decoders & FP_DECODER_DIRECT)
    g_strv_builder_add (names, "direct");
  if (decoders & FP_DECODER_BABELTRACE)
    g_strv_builder_add (names, "babeltrace");
  return g_strv_builder_end (names);
}

static void
print_threads (FpOutput *output, const FpRecording *recording, gboolean with_stacks)
{
  gboolean is_first = TRUE;

  for (FpThreadId id = 0; id < recording->threads.len && fp_output_drain (output); id++)
    {
      const FpThreadInfo *thread = &recording->threads.data[id];
      const gint64 pid = recording->processes.data[thread->process].pid;

      if (fp_recording_thread_has_stacks (recording, id) != with_stacks)
        continue;
      if (is_first)
        g_string_append_printf (output->text, "\n%*s  %s\n", ID_WIDTH, "PID",
                                with_stacks ? _ ("Threads with stacks")
                                            : _ ("Threads without stacks"));
      is_first = FALSE;

      g_autofree char *pid_text
          = pid >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, pid) : g_strdup ("—");
      fp_print_cell (output->text, ID_WIDTH, pid_text);
      g_string_append_printf (output->text, "%s\n", thread->label);
    }
}

/* Whether the trace says more of it than its threads do. */
static gboolean
is_described (const FpCapture *capture, guint32 index)
{
  const FpProcess *process = &capture->processes.data[index];

  return process->executable != FP_NO_NAME || process->is_tracer || index == capture->program;
}

static void
print_program (GString *text, const FpRecording *recording, const FpHost *host)
{
  const FpCapture *capture = host->capture;
  const FpNameId command = capture->processes.data[capture->program].command_line;

  print_fact (text, _ ("Program"),
              g_strdup (recording->processes.data[host->first_process + capture->program].label));
  if (command != FP_NO_NAME)
    print_fact (text, _ ("Command"), g_strdup (fp_capture_get_name (capture, command)));
  if (capture->timed && capture->program_start > capture->range.from)
    print_fact (text, _ ("Program start"),
                g_strdup_printf ("%" G_GINT64_FORMAT,
                                 fp_clock_to_reference (&host->clock, capture->program_start)));
}

static void
print_processes (FpOutput *output, const FpRecording *recording)
{
  gboolean is_first = TRUE;

  for (FpProcessId id = 0; id < recording->processes.len && fp_output_drain (output); id++)
    {
      const FpHost *host = &recording->hosts.data[recording->processes.data[id].host];
      const FpProcess *process = &host->capture->processes.data[id - host->first_process];

      if (!is_described (host->capture, id - host->first_process))
        continue;
      if (is_first)
        g_string_append_printf (output->text, "\n%*s  %s\n", ID_WIDTH, "PPID", _ ("Processes"));
      is_first = FALSE;

      const gint64 parent_pid
          = process->parent != FP_NONE ? host->capture->processes.data[process->parent].pid : -1;
      g_autofree char *parent
          = parent_pid >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, parent_pid) : g_strdup ("—");
      fp_print_cell (output->text, ID_WIDTH, parent);
      g_string_append (output->text, recording->processes.data[id].label);
      if (process->executable != FP_NO_NAME)
        g_string_append_printf (output->text, "  %s",
                                fp_capture_get_name (host->capture, process->executable));
      if (process->is_tracer)
        g_string_append_printf (output->text, "  [%s]", _ ("tracer"));
      g_string_append_c (output->text, '\n');
    }
}

static void
print_text (FpOutput *output, gconstpointer data)
{
  const FpRecording *recording = data;

  print_fact (output->text, _ ("Hosts"), join_and_free (list_hosts (recording)));
  print_fact (output->text, _ ("Events"), fp_format_count ((gint64)recording->n_events));
  print_fact (output->text, _ ("Lost events"), fp_format_count ((gint64)recording->n_lost_events));
  if (recording->timed)
    {
      print_fact (output->text, _ ("Start"),
                  g_strdup_printf ("%" G_GINT64_FORMAT, recording->range.from));
      print_fact (output->text, _ ("End"),
                  g_strdup_printf ("%" G_GINT64_FORMAT, recording->range.to));
      print_fact (output->text, _ ("Duration"),
                  fp_format_duration ((double)(recording->range.to - recording->range.from)));
    }
  g_auto (GStrv) decoders = list_decoders (recording);
  if (decoders[0] != NULL)
    print_fact (output->text, _ ("CTF decoder"), g_strjoinv (", ", decoders));
  print_fact (output->text, _ ("Event types"), join_and_free (list_types (recording)));
  print_fact (output->text, _ ("Analyses"), join_and_free (list_analyses (recording)));
  for (gsize i = 0; i < recording->hosts.len; i++)
    if (recording->hosts.data[i].capture->program != FP_NONE)
      print_program (output->text, recording, &recording->hosts.data[i]);
  print_processes (output, recording);
  print_threads (output, recording, TRUE);
  print_threads (output, recording, FALSE);
}

/* Frees `words`. */
static void
add_words (FpJsonWriter *json, const char *key, GStrv words)
{
  fp_json_begin_array (json, key);
  for (char **word = words; *word != NULL; word++)
    fp_json_add_string (json, NULL, *word);
  fp_json_end_array (json);
  g_strfreev (words);
}

static void
add_name_or_null (FpJsonWriter *json, const char *key, const FpCapture *capture, FpNameId name)
{
  fp_json_add_string (json, key, name != FP_NO_NAME ? fp_capture_get_name (capture, name) : NULL);
}

static void
add_process (FpJsonWriter *json, const FpHost *host, guint32 index)
{
  const FpCapture *capture = host->capture;
  const FpProcess *process = &capture->processes.data[index];
  const gint64 parent_pid
      = process->parent != FP_NONE ? capture->processes.data[process->parent].pid : -1;
  const gboolean is_program = index == capture->program;
  const FpTime start = is_program ? capture->program_start : process->exec_time;
  const gboolean has_start = capture->timed && start != FP_TIME_MIN;

  fp_json_begin_object (json, NULL);
  fp_json_add_string (json, "host", host->name);
  fp_json_add_int (json, "pid", process->pid);
  fp_json_add_string (json, "name", fp_capture_get_name (capture, process->name));
  fp_json_add_int_or_null (json, "parent_pid", parent_pid, parent_pid >= 0);
  add_name_or_null (json, "executable", capture, process->executable);
  add_name_or_null (json, "command_line", capture, process->command_line);
  fp_json_add_string (json, "role", is_program ? "program" : process->is_tracer ? "tracer" : NULL);
  fp_json_add_int_or_null (json, "start",
                           has_start ? fp_clock_to_reference (&host->clock, start) : 0, has_start);
  fp_json_end_object (json);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer data)
{
  const FpRecording *recording = data;

  fp_json_add_int (json, "events", (gint64)recording->n_events);
  fp_json_add_int (json, "lost_events", (gint64)recording->n_lost_events);
  fp_json_add_int_or_null (json, "start", recording->range.from, recording->timed);
  fp_json_add_int_or_null (json, "end", recording->range.to, recording->timed);
  add_words (json, "hosts", list_hosts (recording));
  add_words (json, "decoders", list_decoders (recording));
  add_words (json, "event_types", list_types (recording));
  add_words (json, "analyses", list_analyses (recording));

  fp_json_begin_array (json, "processes");
  for (FpProcessId id = 0; id < recording->processes.len && fp_output_drain (output); id++)
    {
      const FpHost *host = &recording->hosts.data[recording->processes.data[id].host];

      if (recording->processes.data[id].pid > 0)
        add_process (json, host, id - host->first_process);
    }
  fp_json_end_array (json);

  fp_json_begin_array (json, "threads");
  for (FpThreadId id = 0; id < recording->threads.len && fp_output_drain (output); id++)
    {
      const gint64 pid = recording->processes.data[recording->threads.data[id].process].pid;

      fp_json_begin_object (json, NULL);
      fp_json_add_thread (json, recording, id);
      fp_json_add_int_or_null (json, "pid", pid, pid >= 0);
      fp_json_add_boolean (json, "has_stacks", fp_recording_thread_has_stacks (recording, id));
      fp_json_end_object (json);
    }
  fp_json_end_array (json);

  fp_json_begin_array (json, "warnings");
  for (guint i = 0; i < recording->warnings->len; i++)
    fp_json_add_string (json, NULL, recording->warnings->pdata[i]);
  fp_json_end_array (json);
}

gboolean
fp_info_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };

  return fp_invocation_parse (call, &(FpSyntax){ FP_FORMAT_TEXT | FP_FORMAT_JSON }, error)
         && fp_selection_load (&selection, &call->input, &call->output, error)
         && fp_destination_report (&call->output, &(FpReport){ print_text, print_json },
                                   selection.recording, error);
}
