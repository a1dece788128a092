#include "cli/fp-baseline-options.h"
#include "cli/fp-commands.h"
#include "cli/reports/fp-path-report.h"
#include "paint/timeline/fp-time-graph-picture.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpInvocation *call;
  FpTimePicture picture;
  int n_rows;
  const FpCriticalPath *path;
  FpBaselineOptions *baseline;
} Request;

static gboolean
parse (Request *request, FpInvocation *call, GError **error)
{
  gboolean dark = FALSE;
  const GOptionEntry entries[] = {
    { "top", 0, 0, G_OPTION_ARG_INT, &request->n_rows,
      N_ ("The length of each list in text; 10 by default, 0 for all"), N_ ("NUMBER") },
    { "width", 0, 0, G_OPTION_ARG_INT, &request->picture.width, N_ ("A picture's width"),
      N_ ("PIXELS") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_ ("Draw a picture on a dark background") },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree GOptionEntry *all_entries
      = fp_baseline_options_add_entries (request->baseline, entries);
  const FpSyntax syntax = { FP_FORMAT_TEXT | FP_FORMAT_JSON | FP_FORMAT_PICTURES,
                            FP_TAKES_THREADS | FP_TAKES_RANGE, all_entries };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_baseline_options_check (request->baseline, call, error)
      || !fp_check_picture_width (request->picture.width, error))
    return FALSE;
  request->picture.palette = fp_palette_get (dark);
  if (call->input.thread_patterns != NULL && g_strv_length (call->input.thread_patterns) != 1)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                 _ ("A critical path is of one thread: name it with --thread. “flamepath-cli info” "
                    "lists them"));
  else if (fp_baseline_options_are_given (request->baseline)
           && call->output.format & FP_FORMAT_PICTURES)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_USAGE,
                         _ ("A time graph has no place for a baseline. “flamepath-cli flame "
                            "--critical-path” draws how two paths differ"));
  else if (request->n_rows < 0)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("--top cannot be negative"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
write_picture (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const FpCriticalPath *path = request->path;
  const FpTimeQuery query
      = { .path = path->spans.data, .n_spans = path->spans.len, .path_only = TRUE };
  g_autoptr (FpTimeModel) model = fp_time_model_new (path->recording, &query, cancellable, error);
  g_autofree char *title = g_strdup_printf (_ ("Critical path of %s"),
                                            path->recording->threads.data[path->thread].label);
  FpTimePicture picture = request->picture;

  picture.title = title;
  return model != NULL
         && fp_picture_write_time_graph (stream,
                                         fp_destination_get_picture_format (&request->call->output),
                                         model, &picture, cancellable, error);
}

static FpCriticalPath *
find_path (const FpSelection *selection, GStrv patterns, GError **error)
{
  if (patterns != NULL)
    return fp_selection_find_path (selection, patterns[0], error);

  const FpThreadId thread = fp_critical_path_suggest_thread (selection->recording);
  if (selection->recording->threads.len > 0)
    return fp_critical_path_new (selection->recording, thread != FP_NONE ? thread : 0,
                                 selection->range, NULL, error);
  g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, _ ("The recording has no threads"));
  return NULL;
}

gboolean
fp_critical_path_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };
  g_auto (FpSelection) other = { 0 };
  g_auto (FpBaselineOptions) baseline = { 0 };
  Request request
      = { call, { .width = FP_PICTURE_DEFAULT_WIDTH }, .n_rows = 10, .baseline = &baseline };

  if (!parse (&request, call, error)
      || !fp_selection_load (&selection, &call->input, &call->output, error))
    return FALSE;

  g_autoptr (FpCriticalPath) path = find_path (&selection, call->input.thread_patterns, error);
  if (path == NULL)
    return FALSE;
  request.path = path;
  if (call->output.format & FP_FORMAT_PICTURES)
    return fp_destination_write (&call->output, write_picture, &request, error);
  if (!fp_baseline_options_load (&baseline, call, &selection, &other, error))
    return FALSE;

  g_autoptr (FpCriticalPath) before = NULL;
  if (other.recording != NULL)
    {
      before = fp_baseline_options_find_path (&baseline, &other, path, error);
      if (before == NULL)
        {
          g_prefix_error_literal (error, _ ("In the baseline: "));
          return FALSE;
        }
    }
  return fp_report_path (&call->output,
                         &(FpPathReport){ path, before, baseline.normalize,
                                          request.n_rows > 0 ? (gsize)request.n_rows : G_MAXSIZE },
                         error);
}
