#include "config.h"

#include "cli/fp-invocation.h"

#include "base/fp-files.h"
#include "base/fp-locale.h"
#include "base/fp-memory.h"
#include "base/fp-temp-folder.h"
#include "base/fp-text.h"
#include "base/fp-time-parse.h"
#include "cli/fp-terminal.h"
#include "eventtypes/fp-type-file.h"
#include "export/fp-overwrite.h"
#include "load/fp-load.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define MAX_LISTED_THREADS 20

static const struct
{
  FpFormat format;
  const char *name;
  const char *extension;
} formats[] = {
  { FP_FORMAT_TEXT, "text", ".txt" },        { FP_FORMAT_JSON, "json", ".json" },
  { FP_FORMAT_FOLDED, "folded", ".folded" }, { FP_FORMAT_SVG, "svg", ".svg" },
  { FP_FORMAT_PNG, "png", ".png" },          { FP_FORMAT_PDF, "pdf", ".pdf" },
  { FP_FORMAT_CSV, "csv", ".csv" },          { FP_FORMAT_CALLGRIND, "callgrind", ".callgrind" },
};

void
fp_invocation_clear (FpInvocation *call)
{
  g_strfreev (call->arguments);
  g_strfreev (call->paths);
  g_strfreev (call->sysroots);
  g_strfreev (call->symbol_files);
  g_strfreev (call->thread_patterns);
  g_free (call->format_name);
  g_free (call->output_path);
  g_free (call->from);
  g_free (call->to);
  g_free (call->load_from);
  g_free (call->load_to);
  g_free (call->decoder_name);
  g_free (call->folded_counts);
  g_free (call->metric_name);
  fp_clock_options_clear (&call->clocks);
  g_strfreev (call->assignments);
  g_clear_pointer (&call->definitions, g_ptr_array_unref);
  g_clear_pointer (&call->types, fp_event_types_unref);
  g_clear_pointer (&call->recording, fp_recording_unref);
  g_clear_pointer (&call->threads, g_array_unref);
  g_clear_pointer (&call->metric, fp_metric_unref);
}

int
fp_parse_choice (
    const char *option, const char *word, const char *const *choices, int fallback, GError **error)
{
  if (word == NULL)
    return fallback;
  for (int i = 0; choices[i] != NULL; i++)
    if (g_str_equal (word, choices[i]))
      return i;

  g_autofree char *list = g_strjoinv (", ", (GStrv)choices);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("%s cannot be “%s”. Choose from: %s"), option,
               word, list);
  return -1;
}

static char *
list_formats (FpFormat allowed)
{
  GString *list = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].format & allowed)
      g_string_append_printf (list, "%s%s", list->len > 0 ? "|" : "", formats[i].name);
  return g_string_free (list, FALSE);
}

static gboolean
choose_format (FpInvocation *call, FpFormat allowed, GError **error)
{
  g_autofree char *lower_path
      = g_ascii_strdown (call->output_path != NULL ? call->output_path : "", -1);
  g_autofree char *list = list_formats (allowed);
  const char *usual = allowed & FP_FORMAT_TEXT ? "text" : "json";
  const char *name = call->format_name != NULL ? call->format_name : usual;

  for (gsize i = 0; call->format_name == NULL && i < G_N_ELEMENTS (formats); i++)
    if (g_str_has_suffix (lower_path, formats[i].extension))
      name = formats[i].name;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].format & allowed && g_str_equal (formats[i].name, name))
      call->format = formats[i].format;

  if (call->format == 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("“%s” does not write the format “%s”. It writes %s"), call->name, name, list);
      return FALSE;
    }
  if (call->format & (FP_FORMAT_PNG | FP_FORMAT_PDF) && call->output_path == NULL
      && isatty (STDOUT_FILENO))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("A terminal cannot show that format. Name a file with -o"));
      return FALSE;
    }
  /* A report in JSON holds the sentences of its text, and must be the same for everybody. */
  if (call->format == FP_FORMAT_JSON && allowed & FP_FORMAT_TEXT)
    fp_locale_make_neutral ();
  return TRUE;
}

/* Every value is taken as a file name, which GOption leaves as the bytes that were typed. */
static void
add_shared_options (FpInvocation *call,
                    GOptionContext *context,
                    FpTakes takes,
                    const char *format_list)
{
  const GOptionEntry threads[] = {
    { "thread", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &call->thread_patterns,
      N_ ("A thread's id or name, after HOST: where needed; may repeat"), N_ ("THREAD") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry range[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &call->from,
      N_ ("Start at nanoseconds on the trace's clock, or at +1.5s into the trace"), N_ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &call->to, N_ ("End there"), N_ ("TIME") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry metric[] = {
    { "metric", 'm', 0, G_OPTION_ARG_FILENAME, &call->metric_name,
      N_ ("The event type to weigh by"), N_ ("NAME") },
    { "define", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->assignments,
      N_ ("Define a derived event type; may repeat"), N_ ("NAME=FORMULA") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry always[] = {
    { "format", 'f', 0, G_OPTION_ARG_FILENAME, &call->format_name, N_ ("How to write the result"),
      format_list },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &call->output_path,
      N_ ("Write to this file; its extension picks the format"), N_ ("FILE") },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->sysroots,
      N_ ("Look for the traced binaries here first; may repeat"), N_ ("DIR") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->symbol_files,
      N_ ("Take names from nm output, a perf map or kallsyms; may repeat"), N_ ("FILE") },
    { "load-from", 0, 0, G_OPTION_ARG_FILENAME, &call->load_from,
      N_ ("Load the trace only from this time on, to save memory"), N_ ("TIME") },
    { "load-to", 0, 0, G_OPTION_ARG_FILENAME, &call->load_to, N_ ("Load it only up to this time"),
      N_ ("TIME") },
    { "decoder", 0, 0, G_OPTION_ARG_FILENAME, &call->decoder_name,
      N_ ("Read CTF with this decoder only"), "direct|babeltrace" },
    { "folded-counts", 0, 0, G_OPTION_ARG_FILENAME, &call->folded_counts,
      N_ ("How many counts end each line of folded stacks"), "1|2" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->paths, NULL, N_ ("PATH...") },
    G_OPTION_ENTRY_NULL,
  };

  if (takes & FP_TAKES_THREADS)
    g_option_context_add_main_entries (context, threads, GETTEXT_PACKAGE);
  if (takes & FP_TAKES_RANGE)
    g_option_context_add_main_entries (context, range, GETTEXT_PACKAGE);
  if (takes & FP_TAKES_METRIC)
    g_option_context_add_main_entries (context, metric, GETTEXT_PACKAGE);
  fp_clock_options_add_entries (&call->clocks, context);
  g_option_context_add_main_entries (context, always, GETTEXT_PACKAGE);
}

static gboolean
parse_time (const char *option, const char *text, FpTime start, FpTime *time, GError **error)
{
  gint64 offset;

  if (text == NULL)
    return TRUE;
  if (*text == '+' ? fp_parse_duration (text + 1, &offset) && offset >= 0
                         && !__builtin_add_overflow (start, offset, time)
                   : g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, time, NULL))
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("%s cannot be “%s”. Give whole nanoseconds on the trace's clock, or a time from "
                  "its start such as +1.5s or +20ms"),
               option, text);
  return FALSE;
}

static gboolean
parse_range (FpInvocation *call, FpTime start, GError **error)
{
  call->range = FP_RANGE_ALL;
  return parse_time ("--from", call->from, start, &call->range.from, error)
         && parse_time ("--to", call->to, start, &call->range.to, error);
}

static gboolean
parse_bound (const char *option, const char *text, FpLoadBound *bound, GError **error)
{
  if (text != NULL)
    bound->kind = *text == '+' ? FP_BOUND_FROM_START : FP_BOUND_ABSOLUTE;
  return parse_time (option, text, 0, &bound->time, error);
}

static gboolean
parse_read_options (FpInvocation *call, GError **error)
{
  static const char *const names[] = { "direct", "babeltrace", NULL };
  static const FpDecoder decoders[] = { FP_DECODER_DIRECT, FP_DECODER_BABELTRACE, FP_DECODER_ANY };
  const int choice = fp_parse_choice ("--decoder", call->decoder_name, names, 2, error);
  FpReadOptions *read = &call->read;

  if (choice < 0 || !parse_bound ("--load-from", call->load_from, &read->from, error)
      || !parse_bound ("--load-to", call->load_to, &read->to, error))
    return FALSE;
  read->decoder = decoders[choice];
  if (call->folded_counts != NULL)
    {
      read->n_folded_counts = 1
                              + fp_parse_choice ("--folded-counts", call->folded_counts,
                                                 (const char *const[]){ "1", "2", NULL }, 0, error);
      if (read->n_folded_counts == 0)
        return FALSE;
    }
  if (read->from.kind == FP_BOUND_NONE || read->from.kind != read->to.kind
      || read->from.time < read->to.time)
    return TRUE;
  g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                       _ ("--load-from must be earlier than --load-to"));
  return FALSE;
}

gboolean
fp_invocation_parse (FpInvocation *call, const FpSyntax *syntax, GError **error)
{
  g_autofree char *format_list = list_formats (syntax->formats);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (context, call->summary);
  if (syntax->entries != NULL)
    g_option_context_add_main_entries (context, syntax->entries, GETTEXT_PACKAGE);
  add_shared_options (call, context, syntax->takes, format_list);
  if (!g_option_context_parse_strv (context, &call->arguments, error))
    return FALSE;
  if (call->paths == NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("“%s” needs the path of a trace"),
                   call->name);
      return FALSE;
    }
  call->definitions = fp_definitions_new ();
  for (char **text = call->assignments; text != NULL && *text != NULL; text++)
    if (!fp_definitions_put_assignment (call->definitions, *text, error))
      return FALSE;
  /* The range is parsed here too, so that a typing mistake does not wait for the load. */
  return choose_format (call, syntax->formats, error) && parse_range (call, 0, error)
         && fp_clock_options_parse (&call->clocks, error) && parse_read_options (call, error);
}

static gboolean
choose_range (FpInvocation *call, GError **error)
{
  const FpRange whole = call->recording->range;

  if (call->from == NULL && call->to == NULL)
    return TRUE;
  if (!call->recording->timed)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("This recording has no times, so --from and --to do not apply"));
      return FALSE;
    }
  if (!parse_range (call, whole.from, error))
    return FALSE;
  if (call->range.from >= call->range.to)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, _ ("--from must be earlier than --to"));
      return FALSE;
    }
  if (call->range.from > whole.to || call->range.to < whole.from)
    {
      g_autofree char *message
          = g_strdup_printf (_ ("The range is outside the recording, which runs from %lld to %lld. "
                                "A time from its start needs a plus sign, as in +1.5s."),
                             (long long)whole.from, (long long)whole.to);
      fp_terminal_print_warning (message);
    }
  return TRUE;
}

static GArray *
match_threads (const FpInvocation *call, const char *pattern, GError **error)
{
  g_autoptr (GArray) found = fp_recording_find_threads (call->recording, pattern);

  if (found->len > 0)
    return g_steal_pointer (&found);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("No thread has the id or name “%s”. “flamepath-cli info” lists them"), pattern);
  return NULL;
}

/* A line with what to type for this thread alone. Only a reused id needs the range. */
static void
append_choice (GString *list, const FpRecording *recording, const FpThreadInfo *thread)
{
  const gboolean has_hosts = recording->hosts.len > 1;
  g_autofree char *id = g_strdup_printf ("%s%s%" G_GINT64_FORMAT,
                                         has_hosts ? recording->hosts.data[thread->host].name : "",
                                         has_hosts ? ":" : "", thread->data->tid);
  g_autoptr (GArray) namesakes = fp_recording_find_threads (recording, id);
  g_autoptr (GString) choice = g_string_new (id);

  if (namesakes->len > 1)
    g_string_append_printf (choice, " --from %" G_GINT64_FORMAT " --to %" G_GINT64_FORMAT,
                            thread->life.from, thread->life.to);
  g_string_append_c (list, '\n');
  /* Translators: what to type to choose a thread, and then the name and id of its process */
  g_string_append_printf (list, _ ("%s, in the process %s"), choice->str,
                          recording->processes.data[thread->process].label);
}

static void
refuse_ambiguous_thread (const FpRecording *recording,
                         const char *pattern,
                         const GArray *found,
                         GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (found->len, MAX_LISTED_THREADS); i++)
    append_choice (list, recording, &recording->threads.data[g_array_index (found, FpThreadId, i)]);
  if (found->len > MAX_LISTED_THREADS)
    g_string_append_printf (list, "\n%s", _ ("“flamepath-cli info” lists the others"));
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               ngettext ("“%s” matches %u thread. Give this in its place:%s",
                         "“%s” matches %u threads. Give one of these in its place:%s", found->len),
               pattern, found->len, list->str);
}

FpThreadId
fp_invocation_find_thread (const FpInvocation *call, const char *pattern, GError **error)
{
  g_autoptr (GArray) found = match_threads (call, pattern, error);

  if (found == NULL)
    return FP_NONE;
  if (found->len == 1)
    return g_array_index (found, FpThreadId, 0);

  /* A reused tid is told apart by the range. */
  FpThreadId alive = FP_NONE;
  guint n_alive = 0;
  for (guint i = 0; i < found->len; i++)
    {
      const FpThreadId id = g_array_index (found, FpThreadId, i);
      const FpThreadInfo *thread = &call->recording->threads.data[id];

      if (thread->life.from < call->range.to && call->range.from < thread->life.to)
        {
          alive = id;
          n_alive++;
        }
    }
  if (n_alive == 1)
    return alive;
  refuse_ambiguous_thread (call->recording, pattern, found, error);
  return FP_NONE;
}

static gboolean
choose_threads (FpInvocation *call, GError **error)
{
  if (call->thread_patterns == NULL)
    return TRUE;

  /* With a size, so that even an empty choice is not the NULL that means all. */
  call->threads = g_array_sized_new (FALSE, FALSE, sizeof (FpThreadId), 1);
  for (char **pattern = call->thread_patterns; *pattern != NULL; pattern++)
    {
      g_autoptr (GError) no_match = NULL;
      g_autoptr (GArray) found = match_threads (call, *pattern, &no_match);

      /* A snapshot can lack a thread that did run, while an unknown name is likely a slip. */
      if (found != NULL)
        g_array_append_vals (call->threads, found->data, found->len);
      else if (g_regex_match_simple ("(^|:)[0-9]+$", *pattern, G_REGEX_RAW, 0))
        fp_terminal_print_warning (no_match->message);
      else
        {
          g_propagate_error (error, g_steal_pointer (&no_match));
          return FALSE;
        }
    }
  return TRUE;
}

gboolean
fp_invocation_load_types (FpInvocation *call, GError **error)
{
  if (call->types != NULL)
    return TRUE;

  g_autofree char *path = fp_type_file_get_path ();
  g_autoptr (GError) damage = NULL;
  g_autoptr (GPtrArray) saved = fp_type_file_load (path, &damage);
  if (damage != NULL)
    fp_terminal_print_warning (damage->message);
  call->types = fp_event_types_new (call->recording, saved, call->definitions);

  /* The type that was asked for is the one that an error should name. */
  const FpEventType *wanted
      = call->metric_name != NULL ? fp_event_types_find (call->types, call->metric_name) : NULL;
  if (wanted != NULL && wanted->status == FP_STATUS_MISTAKEN)
    return fp_event_type_check (wanted, error);
  for (guint i = 0; i < fp_event_types_get_count (call->types); i++)
    {
      const FpEventType *type = fp_event_types_get (call->types, i);

      if (type->origin == FP_ORIGIN_OPTION && type->status != FP_STATUS_UNAVAILABLE
          && !fp_event_type_check (type, error))
        return FALSE;
    }
  return TRUE;
}

static FpMetric *
answer_missing_type (const FpInvocation *call, const char *name, GError **error)
{
  static const char *const standard[]
      = { FP_TYPE_TIME, FP_TYPE_CPU, FP_TYPE_OFF_CPU, FP_TYPE_CALLS, FP_TYPE_SAMPLES, NULL };
  g_autoptr (GPtrArray) metrics = fp_event_types_list_metrics (call->types);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < metrics->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", ((FpMetric *)metrics->pdata[i])->name);

  g_autofree char *message
      = g_strdup_printf (_ ("This recording has no event type “%s”. It has: %s"), name, list->str);
  if (strpbrk (name, " +*/") != NULL)
    {
      g_set_error (
          error, FP_ERROR, FP_ERROR_USAGE,
          _ ("%s. To use a formula, give it a name: --define 'mine=FORMULA' --metric mine"),
          message);
      return NULL;
    }
  if (!g_strv_contains (standard, name))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE, message);
      return NULL;
    }
  /* The question is a fair one, and its answer is unknown rather than zero. */
  fp_terminal_print_warning (message);
  return fp_metric_new (name, name, FP_UNIT_COUNT, &(FpSum){ 0 }, NULL);
}

FpMetric *
fp_invocation_find_metric (FpInvocation *call, const char *name, GError **error)
{
  if (!fp_invocation_load_types (call, error))
    return NULL;

  const FpEventType *type = fp_event_types_find (call->types, name);
  if (type == NULL)
    return answer_missing_type (call, name, error);
  if (!fp_event_type_check (type, error))
    return NULL;

  g_autofree char *note = fp_event_type_describe_absent (type);
  if (note != NULL)
    fp_terminal_print_warning (note);
  return fp_metric_ref (type->metric);
}

static gboolean
choose_metric (FpInvocation *call, GError **error)
{
  if (call->metric_name == NULL && call->assignments == NULL)
    call->metric = fp_metric_new_for_type (call->recording, 0);
  else
    call->metric = fp_invocation_find_metric (
        call, call->metric_name != NULL ? call->metric_name : call->recording->types.data[0].name,
        error);
  return call->metric != NULL;
}

static FpRecording *
load (const FpInvocation *call, GError **error)
{
  const FpLoadOptions options = {
    .paths = (const char *const *)call->paths,
    .read = call->read,
    .symbols = { (const char *const *)call->sysroots, (const char *const *)call->symbol_files },
    .sync = call->clocks.sync,
  };
  FpProgress progress = { 0 };
  G_GNUC_UNUSED g_autoptr (FpProgressLine) line = fp_progress_line_new (&progress);
  g_autofree char *name = fp_text_sanitize (call->paths[0], -1);

  fp_memory_set_input (name);
  fp_temp_folders_remove_on_signals ();
  return fp_load (&options, &progress, NULL, error);
}

gboolean
fp_invocation_load (FpInvocation *call, GError **error)
{
  call->recording = load (call, error);
  if (call->recording == NULL
      || (call->output_path != NULL && !g_str_equal (call->output_path, "-")
          && !fp_check_overwrite (call->output_path, call->recording,
                                  call->clocks.sync.round_trip_file, error)))
    return FALSE;
  for (guint i = 0; i < call->recording->warnings->len; i++)
    fp_terminal_print_warning (call->recording->warnings->pdata[i]);
  return fp_invocation_choose (call, error);
}

gboolean
fp_invocation_choose (FpInvocation *call, GError **error)
{
  return choose_range (call, error) && choose_threads (call, error) && choose_metric (call, error);
}

FpTreeQuery
fp_invocation_get_query (const FpInvocation *call, FpGrouping grouping)
{
  FpTreeQuery query = { call->range, grouping };

  if (call->threads != NULL)
    {
      query.threads = (const FpThreadId *)call->threads->data;
      query.n_threads = call->threads->len;
    }
  return query;
}

gboolean
fp_check_picture_width (int width, GError **error)
{
  if (width >= FP_PICTURE_MIN_WIDTH && width <= FP_PICTURE_MAX_SIZE)
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("--width must be from %d to %d"),
               FP_PICTURE_MIN_WIDTH, FP_PICTURE_MAX_SIZE);
  return FALSE;
}

/* The descriptor that `path` stands for, or -1. Replacing its file would undo the shell's >>. */
static int
find_descriptor (const char *path)
{
  if (path == NULL || g_str_equal (path, "-") || fp_is_same_file (path, "/dev/stdout"))
    return STDOUT_FILENO;
  if (fp_is_same_file (path, "/dev/stderr"))
    return STDERR_FILENO;

  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  guint64 number;

  return fp_is_same_file (folder, "/dev/fd")
                 && g_ascii_string_to_unsigned (name, 10, 0, G_MAXINT, &number, NULL)
             ? (int)number
             : -1;
}

gboolean
fp_invocation_write (const FpInvocation *call,
                     FpWriteFunc write,
                     gpointer user_data,
                     GError **error)
{
  const int descriptor = find_descriptor (call->output_path);

  if (descriptor >= 0)
    {
      g_autoptr (GOutputStream) stream = g_unix_output_stream_new (descriptor, FALSE);
      return write (stream, user_data, NULL, error);
    }

  g_autoptr (GFile) file = g_file_new_for_path (call->output_path);
  return fp_write_file (file, write, user_data, NULL, error);
}

typedef struct
{
  const FpInvocation *call;
  const FpReport *report;
  gconstpointer user_data;
} ReportJob;

static gboolean
write_report (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const ReportJob *job = data;
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  if (job->call->format == FP_FORMAT_JSON)
    {
      g_autoptr (FpJsonWriter) json = fp_json_writer_new (output.text);

      fp_json_begin_object (json, NULL);
      job->report->print_json (&output, json, job->user_data);
      fp_json_end_object (json);
      g_string_append_c (output.text, '\n');
    }
  else
    job->report->print_text (&output, job->user_data);
  return fp_output_finish (&output, error);
}

gboolean
fp_invocation_report (const FpInvocation *call,
                      const FpReport *report,
                      gconstpointer user_data,
                      GError **error)
{
  return fp_invocation_write (call, write_report, &(ReportJob){ call, report, user_data }, error);
}

FpPictureFormat
fp_invocation_get_picture_format (const FpInvocation *call)
{
  return call->format == FP_FORMAT_SVG   ? FP_PICTURE_SVG
         : call->format == FP_FORMAT_PNG ? FP_PICTURE_PNG
                                         : FP_PICTURE_PDF;
}
