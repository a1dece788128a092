#include "config.h"

#include "cli/fp-invocation.h"

#include "base/fp-locale.h"

#include <glib/gi18n.h>
#include <unistd.h>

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
  g_strfreev (call->input.paths);
  g_strfreev (call->input.sysroots);
  g_strfreev (call->input.symbol_files);
  g_strfreev (call->input.thread_patterns);
  g_free (call->format_name);
  g_free (call->output.path);
  g_free (call->input.from);
  g_free (call->input.to);
  g_free (call->load_from);
  g_free (call->load_to);
  g_free (call->decoder_name);
  g_free (call->folded_counts);
  g_free (call->input.metric_name);
  fp_clock_options_clear (&call->clocks);
  g_strfreev (call->assignments);
  g_clear_pointer (&call->input.definitions, g_ptr_array_unref);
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
      = g_ascii_strdown (call->output.path != NULL ? call->output.path : "", -1);
  g_autofree char *list = list_formats (allowed);
  const char *usual = allowed & FP_FORMAT_TEXT ? "text" : "json";
  const char *name = call->format_name != NULL ? call->format_name : usual;

  for (gsize i = 0; call->format_name == NULL && i < G_N_ELEMENTS (formats); i++)
    if (g_str_has_suffix (lower_path, formats[i].extension))
      name = formats[i].name;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].format & allowed && g_str_equal (formats[i].name, name))
      call->output.format = formats[i].format;

  if (call->output.format == 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("“%s” does not write the format “%s”. It writes %s"), call->name, name, list);
      return FALSE;
    }
  if (call->output.format & (FP_FORMAT_PNG | FP_FORMAT_PDF) && call->output.path == NULL
      && isatty (STDOUT_FILENO))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                           _ ("A terminal cannot show that format. Name a file with -o"));
      return FALSE;
    }
  /* A report in JSON holds the sentences of its text, and must be the same for everybody. */
  if (call->output.format == FP_FORMAT_JSON && allowed & FP_FORMAT_TEXT)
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
    { "thread", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &call->input.thread_patterns,
      N_ ("A thread's id or name, after HOST: where needed; may repeat"), N_ ("THREAD") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry range[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &call->input.from,
      N_ ("Start at nanoseconds on the trace's clock, or at +1.5s into the trace"), N_ ("TIME") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &call->input.to, N_ ("End there"), N_ ("TIME") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry metric[] = {
    { "metric", 'm', 0, G_OPTION_ARG_FILENAME, &call->input.metric_name,
      N_ ("The event type to weigh by"), N_ ("NAME") },
    { "define", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->assignments,
      N_ ("Define a derived event type; may repeat"), N_ ("NAME=FORMULA") },
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry always[] = {
    { "format", 'f', 0, G_OPTION_ARG_FILENAME, &call->format_name, N_ ("How to write the result"),
      format_list },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &call->output.path,
      N_ ("Write to this file; its extension picks the format"), N_ ("FILE") },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->input.sysroots,
      N_ ("Look for the traced binaries here first; may repeat"), N_ ("DIR") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->input.symbol_files,
      N_ ("Take names from nm output, a perf map or kallsyms; may repeat"), N_ ("FILE") },
    { "load-from", 0, 0, G_OPTION_ARG_FILENAME, &call->load_from,
      N_ ("Load the trace only from this time on, to save memory"), N_ ("TIME") },
    { "load-to", 0, 0, G_OPTION_ARG_FILENAME, &call->load_to, N_ ("Load it only up to this time"),
      N_ ("TIME") },
    { "decoder", 0, 0, G_OPTION_ARG_FILENAME, &call->decoder_name,
      N_ ("Read CTF with this decoder only"), "direct|babeltrace" },
    { "no-inline", 0, 0, G_OPTION_ARG_NONE, &call->input.read.folds_inlined,
      N_ ("Fold the inlined functions of perf.data into their callers"), NULL },
    { "folded-counts", 0, 0, G_OPTION_ARG_FILENAME, &call->folded_counts,
      N_ ("How many counts end each line of folded stacks"), "1|2" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->input.paths, NULL,
      N_ ("PATH...") },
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
parse_bound (const char *option, const char *text, FpLoadBound *bound, GError **error)
{
  if (text != NULL)
    bound->kind = *text == '+' ? FP_BOUND_FROM_START : FP_BOUND_ABSOLUTE;
  return fp_parse_time_option (option, text, 0, &bound->time, error);
}

static gboolean
parse_read_options (FpInvocation *call, GError **error)
{
  static const char *const names[] = { "direct", "babeltrace", NULL };
  static const FpDecoder decoders[] = { FP_DECODER_DIRECT, FP_DECODER_BABELTRACE, FP_DECODER_ANY };
  const int choice = fp_parse_choice ("--decoder", call->decoder_name, names, 2, error);
  FpReadOptions *read = &call->input.read;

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
  if (call->input.paths == NULL)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("“%s” needs the path of a trace"),
                   call->name);
      return FALSE;
    }
  call->input.definitions = fp_definitions_new ();
  for (char **text = call->assignments; text != NULL && *text != NULL; text++)
    if (!fp_definitions_put_assignment (call->input.definitions, *text, error))
      return FALSE;
  /* The range is parsed here too, so that a typing mistake does not wait for the load. */
  return choose_format (call, syntax->formats, error)
         && fp_parse_range_options (call->input.from, call->input.to, 0, &(FpRange){ 0 }, error)
         && fp_clock_options_parse (&call->clocks, &call->input.sync, error)
         && parse_read_options (call, error);
}
