#include "cli/fp-commands.h"
#include "cli/fp-path-report.h"
#include "paint/fp-time-graph-picture.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpInvocation *call;
  FpTimePicture picture;
  int n_rows;
  const FpCriticalPath *path;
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
  const FpSyntax syntax = { FP_FORMAT_TEXT | FP_FORMAT_JSON | FP_FORMAT_PICTURES,
                            FP_TAKES_THREADS | FP_TAKES_RANGE, entries };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_check_picture_width (request->picture.width, error))
    return FALSE;
  request->picture.palette = fp_palette_get (dark);
  if (call->thread_patterns == NULL || g_strv_length (call->thread_patterns) != 1)
    g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                 _ ("A critical path is of one thread: name it with --thread. “flamepath-cli info” "
                    "lists them"));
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
         && fp_picture_write_time_graph (stream, fp_invocation_get_picture_format (request->call),
                                         model, &picture, cancellable, error);
}

gboolean
fp_critical_path_command (FpInvocation *call, GError **error)
{
  Request request = { call, { .width = FP_PICTURE_DEFAULT_WIDTH }, .n_rows = 10 };

  if (!parse (&request, call, error) || !fp_invocation_load (call, error))
    return FALSE;

  g_autoptr (FpCriticalPath) path = fp_invocation_find_path (call, call->thread_patterns[0], error);
  if (path == NULL)
    return FALSE;
  request.path = path;
  if (call->format & FP_FORMAT_PICTURES)
    return fp_invocation_write (call, write_picture, &request, error);
  return fp_report_path (call, path, request.n_rows > 0 ? (gsize)request.n_rows : G_MAXSIZE, error);
}
