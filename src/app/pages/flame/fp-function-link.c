#include "app/pages/flame/fp-function-link.h"

#define KEY "function-link"

/* The view owns this. */
typedef struct
{
  FpFlameView *view;
  FpJob *job;
  FpFunctionId wanted; /* or FP_NONE */
  gboolean keeps_zoom;
} Link;

typedef struct
{
  FpFlameLayout *layout;
  FpFunctionId function;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  fp_flame_layout_unref (request->layout);
}

static gboolean
is_frame_of (const FpFlameLayout *layout, FpNodeId node, FpFunctionId function)
{
  if (node == FP_NONE)
    return FALSE;

  const FpNode *nodes = fp_call_tree_get_nodes (fp_flame_layout_get_tree (layout));
  return nodes[node].kind == FP_NODE_FUNCTION && nodes[node].id == function;
}

static gboolean
is_selected (FpFlameView *view, FpFunctionId function)
{
  return is_frame_of (fp_flame_view_get_layout (view), fp_flame_view_get_selected_node (view),
                      function);
}

static gpointer
find_widest (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  guint32 n_frames;
  const FpFlameFrame *frames = fp_flame_layout_get_frames (request->layout, &n_frames);
  FpFlameFrame widest = { .node = FP_NONE };

  for (guint32 i = 0; i < n_frames; i++)
    if (frames[i].width > widest.width
        && is_frame_of (request->layout, frames[i].node, request->function))
      widest = frames[i];
  return g_memdup2 (&widest.node, sizeof widest.node);
}

static void
on_found (gpointer owner, gpointer result, const GError *error)
{
  Link *self = owner;
  g_autofree FpNodeId *node = result;

  /* The layout may be about to change to one that has it. */
  if (node == NULL || *node == FP_NONE)
    return;
  self->wanted = FP_NONE;
  if (self->keeps_zoom)
    fp_flame_view_select_in_place (self->view, *node);
  else
    fp_flame_view_set_selected_node (self->view, *node);
}

static Link *
get_link (FpFlameView *view)
{
  return g_object_get_data (G_OBJECT (view), KEY);
}

static void
follow (FpFlameView *view)
{
  Link *self = get_link (view);
  FpFlameLayout *layout = fp_flame_view_get_layout (view);

  fp_job_cancel (self->job);
  if (self->wanted == FP_NONE || layout == NULL || !gtk_widget_get_mapped (GTK_WIDGET (view)))
    return;
  if (is_selected (view, self->wanted))
    self->wanted = FP_NONE;
  else
    fp_job_start (self->job, g_memdup2 (&(Request){ fp_flame_layout_ref (layout), self->wanted },
                                        sizeof (Request)));
}

static void
on_state_changed (FpFlameView *view, FpViewChange changes, FpViewState *state)
{
  Link *self = get_link (view);
  const FpFunctionId function = fp_view_state_get_function (state);

  if (changes & FP_CHANGE_RECORDING)
    {
      fp_job_cancel (self->job);
      self->wanted = FP_NONE;
    }
  /* A new layout announces the selection that it carried over, which is no new wish. */
  else if ((changes & FP_CHANGE_FUNCTION)
           && !(fp_job_is_running (self->job) && is_selected (view, function)))
    {
      self->wanted = function;
      follow (view);
    }
}

static void
link_free (gpointer data)
{
  g_autofree Link *self = data;

  fp_job_clear (&self->job);
}

void
fp_function_link_attach (FpFlameView *view, FpViewState *state)
{
  static const FpJobFuncs funcs = { find_widest, on_found, request_free, g_free };
  Link *self = g_new (Link, 1);

  *self = (Link){ view, fp_view_state_create_job (state, &funcs, self), FP_NONE };
  g_object_set_data_full (G_OBJECT (view), KEY, self, link_free);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), view,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (view, "map", G_CALLBACK (follow), NULL);
  g_signal_connect (view, "notify::layout", G_CALLBACK (follow), NULL);
}

void
fp_function_link_keep_zoom (FpFlameView *view)
{
  get_link (view)->keeps_zoom = TRUE;
}
