#include "config.h"

#include "app/pages/timeline/fp-timeline-page.h"

#include "app/pages/timeline/fp-call-search.h"
#include "app/pages/timeline/fp-events-pane.h"
#include "app/parts/fp-ui.h"
#include "base/fp-search.h"
#include "widgets/fp-if-room.h"
#include "widgets/timeline/fp-time-graph.h"

#include <glib/gi18n.h>

#define GRAPH_SHARE 0.62

struct _FpTimelinePage
{
  FpPage parent_instance;
  FpJob *job;
  FpJob *match_job;
  GSimpleActionGroup *actions;
  FpCall wanted_call; /* until a model has it; its thread is FP_NONE for none */

  GtkPaned *paned;
  GtkStack *stack;
  FpTimeGraph *graph;
  GtkLabel *selection;
  GtkWidget *details;
  GtkLabel *args;
  GtkToggleButton *overlay;
  GtkToggleButton *events_toggle;
  FpEventsPane *events;
  GMenuModel *path_menu;
};

G_DEFINE_FINAL_TYPE (FpTimelinePage, fp_timeline_page, FP_TYPE_PAGE)

typedef struct
{
  FpRecording *recording;
  GArray *threads;
  FpCriticalPath *path;
} Request;

typedef struct
{
  FpRecording *recording;
  GRegex *regex;
} Search;

static FpViewState *
get_state (FpTimelinePage *self)
{
  return fp_page_get_state (FP_PAGE (self));
}

static void
request_free (gpointer data)
{
  Request *request = data;

  fp_recording_unref (request->recording);
  g_array_unref (request->threads);
  g_clear_pointer (&request->path, fp_critical_path_unref);
  g_free (request);
}

static gpointer
make_model (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  const FpTimeQuery query = {
    .threads = (const FpThreadId *)request->threads->data,
    .n_threads = request->threads->len,
    .path = request->path != NULL ? request->path->spans.data : NULL,
    .n_spans = request->path != NULL ? request->path->spans.len : 0,
  };

  return fp_time_model_new (request->recording, &query, cancellable, error);
}

static void
reveal_wanted_call (FpTimelinePage *self)
{
  if (self->wanted_call.thread == FP_NONE || fp_job_is_running (self->job))
    return;
  fp_time_graph_reveal_call (self->graph, &self->wanted_call);
  gtk_widget_grab_focus (GTK_WIDGET (self->graph));
  self->wanted_call.thread = FP_NONE;
}

static void
on_model_made (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (FpTimeModel) model = result;

  if (error != NULL)
    fp_show_error (owner, error->message);
  fp_time_graph_set_model (FP_TIMELINE_PAGE (owner)->graph, model);
  reveal_wanted_call (owner);
}

static void
remake (FpTimelinePage *self)
{
  FpViewState *state = get_state (self);
  FpCriticalPath *path = fp_view_state_get_path (state);
  const gboolean has_threads = fp_view_state_get_threads (state)->len > 0
                               || fp_view_state_get_recording (state)->threads.len == 0;

  gtk_widget_set_visible (GTK_WIDGET (self->overlay), path != NULL);
  gtk_stack_set_visible_child_name (self->stack, has_threads ? "graph" : "empty");
  if (!has_threads)
    {
      fp_job_cancel (self->job);
      return;
    }

  const Request request = {
    fp_recording_ref (fp_view_state_get_recording (state)),
    g_array_ref (fp_view_state_get_threads (state)),
    path != NULL && gtk_toggle_button_get_active (self->overlay) ? fp_critical_path_ref (path)
                                                                 : NULL,
  };
  fp_job_start (self->job, g_memdup2 (&request, sizeof request));
}

static void
search_free (gpointer data)
{
  g_autofree Search *search = data;

  fp_recording_unref (search->recording);
  g_regex_unref (search->regex);
}

static gpointer
find_matches (gpointer input, GCancellable *cancellable, GError **error)
{
  const Search *search = input;

  return fp_time_matches_new (search->recording, search->regex, cancellable);
}

static void
show_matches (gpointer owner, gpointer matches, const GError *error)
{
  fp_time_graph_take_matches (FP_TIMELINE_PAGE (owner)->graph, matches);
}

/* A pattern that is only half typed matches nothing. Stepping says what is wrong with it. */
static void
update_matches (FpTimelinePage *self)
{
  FpViewState *state = get_state (self);
  const char *text = fp_view_state_get_search (state);
  GRegex *regex = *text != '\0'
                      ? fp_search_compile (text, fp_view_state_get_search_is_regex (state), NULL)
                      : NULL;

  if (regex == NULL)
    {
      fp_job_cancel (self->match_job);
      show_matches (self, NULL, NULL);
      return;
    }

  const Search search = { fp_recording_ref (fp_view_state_get_recording (state)), regex };
  fp_job_start (self->match_job, g_memdup2 (&search, sizeof search));
}

/* The events of the selected state or call, or else of the range. */
static void
update_events (FpTimelinePage *self)
{
  FpRange range;
  const FpThreadId thread = fp_time_graph_get_selection (self->graph, &range);

  if (!gtk_toggle_button_get_active (self->events_toggle)
      || fp_time_graph_get_model (self->graph) == NULL)
    {
      fp_events_pane_clear (self->events);
      return;
    }
  if (range.from == FP_TIME_MIN)
    range = fp_view_state_get_range (get_state (self));
  else
    range.to++; /* for the event that ends it */
  fp_events_pane_show (self->events, thread, range);
}

static void
enable (FpTimelinePage *self, const char *action, gboolean enabled)
{
  g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action), "enabled",
                enabled, NULL);
}

static void
on_selection_changed (FpTimelinePage *self)
{
  g_autofree char *text = fp_time_graph_describe_selection (self->graph);
  g_autofree char *args = fp_time_graph_get_selected_args (self->graph);
  const gboolean has_path
      = fp_time_graph_get_selection (self->graph, NULL) != FP_NONE
        && fp_time_model_get_recording (fp_time_graph_get_model (self->graph))->has_states;

  gtk_label_set_text (self->selection, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->selection), text);
  gtk_widget_set_visible (GTK_WIDGET (self->selection), *text != '\0');
  gtk_label_set_text (self->args, args != NULL ? args : "");
  gtk_widget_set_visible (self->details, args != NULL);
  enable (self, "path-of-thread", has_path);
  enable (self, "path-of-call", has_path && fp_time_graph_has_selected_call (self->graph));
  update_events (self);
}

static void
on_range_marked (FpTimelinePage *self)
{
  fp_view_state_set_range (get_state (self), fp_time_graph_get_mark (self->graph));
}

static void
on_event_selected (FpTimelinePage *self, gint64 time)
{
  fp_time_graph_point_at (self->graph, time);
}

static void
show_critical_path (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  FpTimelinePage *self = FP_TIMELINE_PAGE (widget);
  FpRange range;
  const FpThreadId thread = fp_time_graph_get_selection (self->graph, &range);

  if (g_str_equal (g_action_get_name (G_ACTION (action)), "path-of-thread"))
    range = fp_view_state_get_range (get_state (self));
  gtk_widget_activate_action (widget, "win.critical-path", "(uxx)", thread, range.from, range.to);
}

/* The toolbar is outside the graph, and so cannot reach its actions. A button is named after one.
 */
static void
on_tool_clicked (FpTimelinePage *self, GtkBuildable *button)
{
  g_autofree char *action = g_strconcat ("time.", gtk_buildable_get_buildable_id (button), NULL);

  gtk_widget_activate_action (GTK_WIDGET (self->graph), action, NULL);
}

static void
on_events_toggled (FpTimelinePage *self)
{
  gboolean is_placed;

  g_object_get (self->paned, "position-set", &is_placed, NULL);
  if (!is_placed)
    gtk_paned_set_position (self->paned,
                            (int)(gtk_widget_get_height (GTK_WIDGET (self->paned)) * GRAPH_SHARE));
  update_events (self);
}

static const FpAdvice *
fp_timeline_page_check (const FpRecording *recording)
{
  static const FpAdvice no_times = {
    N_ ("No Times in This Recording"),
    N_ ("It holds totals, but not when things happened. A timeline needs a trace, such as this one "
        "of the scheduler:"),
    "sudo flamepath-cli record --kernel -o trace -- ./program",
  };
  static const FpAdvice only_samples = {
    N_ ("No Scheduler Events in This Trace"),
    N_ ("Samples alone do not tell when a thread ran or waited. For a timeline, record the "
        "scheduler too:"),
    "sudo flamepath-cli record --perf --kernel -o trace -- ./program",
  };

  if (!recording->timed)
    return &no_times;
  return fp_time_graph_has_only_samples (recording) ? &only_samples : NULL;
}

static void
fp_timeline_page_clear (FpPage *page)
{
  FpTimelinePage *self = FP_TIMELINE_PAGE (page);
  const FpTimeModel *model = fp_time_graph_get_model (self->graph);

  fp_job_cancel (self->job);
  fp_job_cancel (self->match_job);
  show_matches (self, NULL, NULL);
  self->wanted_call.thread = FP_NONE;
  /* With other clocks or names, the next model takes over this one's zoom and folds. */
  if (model == NULL
      || !fp_recording_has_same_captures (fp_time_model_get_recording (model),
                                          fp_view_state_get_recording (get_state (self))))
    fp_time_graph_set_model (self->graph, NULL);
}

/* A range that was chosen elsewhere must not stay out of sight. */
static void
show_range (FpTimelinePage *self)
{
  const FpRange range = fp_view_state_get_range (get_state (self));
  const FpRange view = fp_time_graph_get_view (self->graph);

  fp_time_graph_set_mark (self->graph, range);
  if (range.to <= view.from || range.from >= view.to)
    gtk_widget_activate_action (GTK_WIDGET (self->graph), "time.zoom-to-mark", NULL);
  update_events (self);
}

static void
fp_timeline_page_update (FpPage *page, FpViewChange changes)
{
  if (changes & (FP_CHANGE_THREADS | FP_CHANGE_PATH))
    remake (FP_TIMELINE_PAGE (page));
  if (changes & FP_CHANGE_SEARCH)
    update_matches (FP_TIMELINE_PAGE (page));
  if (changes & FP_CHANGE_RANGE)
    show_range (FP_TIMELINE_PAGE (page));
}

static gboolean
fp_timeline_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *graph = GTK_WIDGET (FP_TIMELINE_PAGE (widget)->graph);

  return (gtk_widget_get_mapped (graph) && gtk_widget_grab_focus (graph))
         || GTK_WIDGET_CLASS (fp_timeline_page_parent_class)->grab_focus (widget);
}

static void
fp_timeline_page_constructed (GObject *object)
{
  static const FpJobFuncs funcs
      = { make_model, on_model_made, request_free, (GDestroyNotify)fp_time_model_unref };
  static const FpJobFuncs match_funcs
      = { find_matches, show_matches, search_free, (GDestroyNotify)fp_time_matches_free };
  FpTimelinePage *self = FP_TIMELINE_PAGE (object);

  G_OBJECT_CLASS (fp_timeline_page_parent_class)->constructed (object);
  self->job = fp_view_state_create_job (get_state (self), &funcs, self);
  self->match_job = fp_view_state_create_job (get_state (self), &match_funcs, self);

  fp_call_search_attach (self->graph, get_state (self));
  fp_events_pane_attach (self->events, get_state (self));
  gtk_widget_insert_action_group (GTK_WIDGET (self->graph), "timeline",
                                  G_ACTION_GROUP (self->actions));
  fp_time_graph_add_menu_section (self->graph, self->path_menu);
  on_selection_changed (self);
}

static void
fp_timeline_page_dispose (GObject *object)
{
  fp_job_clear (&FP_TIMELINE_PAGE (object)->job);
  fp_job_clear (&FP_TIMELINE_PAGE (object)->match_job);
  g_clear_object (&FP_TIMELINE_PAGE (object)->actions);
  G_OBJECT_CLASS (fp_timeline_page_parent_class)->dispose (object);
}

static void
fp_timeline_page_offer (FpPage *page, FpExport *export)
{
  FpTimelinePage *self = FP_TIMELINE_PAGE (page);
  FpViewState *state = get_state (self);
  FpCriticalPath *path = fp_view_state_get_path (state);

  if (fp_time_graph_get_model (self->graph) == NULL || fp_view_state_get_threads (state)->len == 0)
    return;
  export->time_model = fp_time_model_ref (fp_time_graph_get_model (self->graph));
  export->time_picture.range = fp_time_graph_get_view (self->graph);
  export->recording = fp_recording_ref (fp_view_state_get_recording (state));
  export->range = fp_view_state_get_range (state);
  export->threads = g_array_ref (fp_view_state_get_threads (state));
  if (path != NULL)
    export->path = fp_critical_path_ref (path);
  export->draws_path = gtk_toggle_button_get_active (self->overlay);
}

static void
fp_timeline_page_class_init (FpTimelinePageClass *klass)
{
  FpPageClass *page_class = FP_PAGE_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = fp_timeline_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = fp_timeline_page_dispose;
  widget_class->grab_focus = fp_timeline_page_grab_focus;
  page_class->check = fp_timeline_page_check;
  page_class->clear = fp_timeline_page_clear;
  page_class->offer = fp_timeline_page_offer;
  page_class->update = fp_timeline_page_update;
  g_type_ensure (FP_TYPE_EVENTS_PANE);
  g_type_ensure (FP_TYPE_IF_ROOM);
  g_type_ensure (FP_TYPE_TIME_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               FP_RESOURCE ("ui/fp-timeline-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, paned);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, stack);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, graph);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, selection);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, details);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, args);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, overlay);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, events_toggle);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, events);
  gtk_widget_class_bind_template_child (widget_class, FpTimelinePage, path_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_event_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_events_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_range_marked);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_tool_clicked);
  gtk_widget_class_bind_template_callback (widget_class, remake);
}

static void
fp_timeline_page_init (FpTimelinePage *self)
{
  static const GActionEntry entries[]
      = { { "path-of-thread", show_critical_path }, { "path-of-call", show_critical_path } };

  self->wanted_call.thread = FP_NONE;
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* A critical path's calls can be in threads that are not ticked. */
static void
tick_thread (FpViewState *state, FpThreadId thread)
{
  GArray *ticked = fp_view_state_get_threads (state);
  guint place = 0;

  while (place < ticked->len && g_array_index (ticked, FpThreadId, place) < thread)
    place++;
  if (place < ticked->len && g_array_index (ticked, FpThreadId, place) == thread)
    return;

  g_autoptr (GArray) threads = g_array_copy (ticked);
  fp_view_state_set_threads (state, g_array_insert_val (threads, place, thread));
}

void
fp_timeline_page_show_call (FpTimelinePage *self, const FpCall *call)
{
  tick_thread (get_state (self), call->thread);
  self->wanted_call = *call;
  reveal_wanted_call (self);
}
