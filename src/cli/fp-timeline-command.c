#include "cli/fp-commands.h"
#include "cli/fp-terminal.h"
#include "export/fp-chrome-export.h"
#include "paint/fp-heading.h"
#include "paint/timeline/fp-time-graph-picture.h"

#include <glib/gi18n.h>

typedef struct
{
  const FpInvocation *call;
  const FpSelection *selection;
  const FpCriticalPath *path; /* or NULL */
  FpTreeQuery query;
  FpTimePicture picture;
} Request;

static gboolean
write_json (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return fp_export_chrome (stream, request->selection->recording, &request->query, request->path,
                           cancellable, error);
}

static gboolean
write_picture (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const FpCriticalPath *path = request->path;
  const FpTimeQuery query
      = { request->query.threads, request->query.n_threads, path != NULL ? path->spans.data : NULL,
          path != NULL ? path->spans.len : 0 };
  g_autoptr (FpTimeModel) model
      = fp_time_model_new (request->selection->recording, &query, cancellable, error);
  g_autofree char *name = fp_heading_name_file (request->call->input.paths[0]);
  g_autofree char *title = fp_heading_format (
      &(FpHeading){ name, request->selection->recording, request->picture.range, path });
  FpTimePicture picture = request->picture;

  picture.title = title;
  return model != NULL
         && fp_picture_write_time_graph (stream,
                                         fp_destination_get_picture_format (&request->call->output),
                                         model, &picture, cancellable, error);
}

gboolean
fp_timeline_command (FpInvocation *call, GError **error)
{
  g_auto (FpSelection) selection = { 0 };
  Request request = { call, &selection, .picture.width = FP_PICTURE_DEFAULT_WIDTH };
  g_autofree char *path_thread = NULL;
  g_autoptr (FpCriticalPath) path = NULL;
  gboolean dark = FALSE;
  const GOptionEntry entries[] = {
    { "critical-path", 0, 0, G_OPTION_ARG_FILENAME, &path_thread,
      N_ ("Add this thread's critical path"), N_ ("THREAD") },
    { "width", 0, 0, G_OPTION_ARG_INT, &request.picture.width, N_ ("A picture's width"),
      N_ ("PIXELS") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &dark, N_ ("Draw a picture on a dark background") },
    G_OPTION_ENTRY_NULL,
  };
  const FpSyntax syntax
      = { FP_FORMAT_JSON | FP_FORMAT_PICTURES, FP_TAKES_THREADS | FP_TAKES_RANGE, entries };

  if (!fp_invocation_parse (call, &syntax, error)
      || !fp_check_picture_width (request.picture.width, error)
      || !fp_selection_load (&selection, &call->input, &call->output, error))
    return FALSE;
  if (path_thread != NULL)
    {
      request.path = path = fp_selection_find_path (&selection, path_thread, error);
      if (path == NULL)
        return FALSE;
    }
  if (fp_time_graph_has_only_samples (selection.recording))
    fp_terminal_print_warning (
        _ ("This recording has only samples, so its timeline is empty. Record the scheduler too, "
           "with “flamepath-cli record --perf --kernel”."));
  request.query = fp_selection_get_query (&selection);
  request.picture.palette = fp_palette_get (dark);
  request.picture.range = (FpRange){ MAX (selection.range.from, selection.recording->range.from),
                                     MIN (selection.range.to, selection.recording->range.to) };
  return fp_destination_write (&call->output,
                               call->output.format == FP_FORMAT_JSON ? write_json : write_picture,
                               &request, error);
}
