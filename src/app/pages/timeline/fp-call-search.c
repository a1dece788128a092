#include "config.h"

#include "app/pages/timeline/fp-call-search.h"

#include "app/parts/fp-ui.h"
#include "base/fp-search.h"
#include "calltree/fp-find-call.h"

#include <glib/gi18n.h>

#define KEY "call-search"

/* The graph owns this. */
typedef struct
{
  FpTimeGraph *graph;
  FpJob *job;
  FpCallPlace last; /* its depth is 0 for none */
} CallSearch;

typedef struct
{
  FpRecording *recording;
  GArray *threads;
  GRegex *regex;
  int direction;
  FpCallPlace from;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  fp_recording_unref (request->recording);
  g_array_unref (request->threads);
  g_regex_unref (request->regex);
}

static gpointer
find (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  FpCallPlace place = request->from;

  if (fp_find_call (request->recording, request->threads, request->regex, request->direction,
                    &place, cancellable))
    return g_memdup2 (&place, sizeof place);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                       _ ("No call in the ticked threads matches"));
  return NULL;
}

static void
on_found (gpointer owner, gpointer result, const GError *error)
{
  CallSearch *self = owner;
  g_autofree FpCallPlace *place = result;

  if (error != NULL)
    fp_show_toast (GTK_WIDGET (self->graph), error->message);
  else
    {
      self->last = *place;
      fp_time_graph_reveal_call (self->graph, &place->call);
    }
}

/* The last match while it is selected; otherwise the selection, or the start of the view. */
static FpCallPlace
get_origin (const CallSearch *self)
{
  FpCall selected;

  selected.thread = fp_time_graph_get_selection (self->graph, &selected.range);
  if (self->last.depth > 0 && selected.thread == self->last.call.thread
      && selected.range.from <= self->last.call.range.to
      && selected.range.to >= self->last.call.range.from)
    return self->last;
  if (selected.range.from == FP_TIME_MIN)
    selected = (FpCall){ fp_time_graph_get_view (self->graph) };
  return (FpCallPlace){ selected };
}

static void
on_search_step (FpTimeGraph *graph, int direction, FpViewState *state)
{
  const CallSearch *self = g_object_get_data (G_OBJECT (graph), KEY);
  const char *text = fp_view_state_get_search (state);
  g_autoptr (GError) error = NULL;

  if (!gtk_widget_get_mapped (GTK_WIDGET (graph)) || fp_time_graph_get_model (graph) == NULL
      || *text == '\0')
    return;

  GRegex *regex = fp_search_compile (text, fp_view_state_get_search_is_regex (state), &error);
  if (regex == NULL)
    {
      fp_show_toast (GTK_WIDGET (graph), error->message);
      return;
    }

  const Request request
      = { fp_recording_ref (fp_view_state_get_recording (state)),
          g_array_ref (fp_view_state_get_threads (state)), regex, direction, get_origin (self) };
  fp_job_start (self->job, g_memdup2 (&request, sizeof request));
}

static void
on_state_changed (FpTimeGraph *graph, FpViewChange changes)
{
  CallSearch *self = g_object_get_data (G_OBJECT (graph), KEY);

  if (changes & FP_CHANGE_THREADS)
    {
      fp_job_cancel (self->job);
      self->last.depth = 0;
    }
}

static void
call_search_free (gpointer data)
{
  g_autofree CallSearch *self = data;

  fp_job_clear (&self->job);
}

void
fp_call_search_attach (FpTimeGraph *graph, FpViewState *state)
{
  static const FpJobFuncs funcs = { find, on_found, request_free, g_free };
  CallSearch *self = g_new0 (CallSearch, 1);

  self->graph = graph;
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_object_set_data_full (G_OBJECT (graph), KEY, self, call_search_free);
  g_signal_connect_object (state, "search-step", G_CALLBACK (on_search_step), graph,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), graph,
                           G_CONNECT_SWAPPED);
}
