#include "config.h"

#include "app/pages/critical-path/fp-path-page.h"

#include "app/pages/critical-path/fp-path-layout.h"
#include "app/pages/critical-path/fp-path-panel.h"
#include "app/pages/critical-path/fp-thread-picker.h"
#include "app/pages/flame/fp-flame-pane.h"
#include "app/parts/fp-ui.h"
#include "app/state/fp-baseline.h"
#include "base/fp-text.h"
#include "widgets/fp-if-room.h"
#include "widgets/fp-wrap-box.h"
#include "widgets/timeline/fp-time-graph.h"

#include <glib/gi18n.h>

struct _FpPathPage
{
  FpPage parent_instance;
  FpJob *job;
  FpJob *suggestion;
  FpThreadPicker *picker;
  GtkLabel *extent;
  GtkBox *switcher;
  GtkStack *stack;
  AdwStatusPage *empty;
  FpPathLayout *layout;
  FpFlamePane *pane;
  FpTimeGraph *graph;
  FpPathPanel *panel;
  FpPathSummary *summary; /* or NULL */
  gboolean wants_time;
  char *displaced; /* the name of the type that gave way to time on this page, or NULL */
};

G_DEFINE_FINAL_TYPE (FpPathPage, fp_path_page, FP_TYPE_PAGE)

typedef struct
{
  FpRecording *recording;
  FpThreadId thread;
  FpRange range;

  FpRecording *baseline; /* or NULL */
  FpThreadId baseline_thread;
  FpRange baseline_range;
} Question;

typedef struct
{
  FpPathSummary *summary;
  FpTimeModel *model;
  gulong n_threads;
  FpCriticalPath *baseline; /* NULL where there is none */
} Answer;

static void
free_question (gpointer data)
{
  Question *question = data;

  fp_recording_unref (question->recording);
  g_clear_pointer (&question->baseline, fp_recording_unref);
  g_free (question);
}

static void
free_answer (gpointer data)
{
  Answer *answer = data;

  fp_path_summary_unref (answer->summary);
  fp_time_model_unref (answer->model);
  g_clear_pointer (&answer->baseline, fp_critical_path_unref);
  g_free (answer);
}

/* A range that misses the thread's life altogether was most likely left over from another page. */
static FpCriticalPath *
find_path (FpRecording *recording,
           FpThreadId thread,
           FpRange range,
           GCancellable *cancellable,
           GError **error)
{
  const FpThreadInfo *info = &recording->threads.data[thread];

  if (range.from < info->life.to && range.to > info->life.from)
    return fp_critical_path_new (recording, thread, range, cancellable, error);
  g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("The trace has no time of %s in this range"),
               info->label);
  return NULL;
}

static gpointer
find_answer (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;
  g_autoptr (FpCriticalPath) path
      = find_path (question->recording, question->thread, question->range, cancellable, error);
  g_autoptr (FpPathSummary) summary
      = path != NULL ? fp_path_summary_new (path, cancellable, error) : NULL;

  if (summary == NULL)
    return NULL;

  const FpTimeQuery query
      = { .path = path->spans.data, .n_spans = path->spans.len, .path_only = TRUE };
  const FpPathSet *threads = &summary->sets[FP_SET_BY_THREAD];
  Answer answer = { .model = fp_time_model_new (path->recording, &query, cancellable, error) };
  if (answer.model == NULL)
    return NULL;
  for (gsize i = 0; i < threads->rows.len; i += 1 + threads->rows.data[i].n_children)
    answer.n_threads++;
  if (question->baseline != NULL && question->baseline_thread != FP_NONE)
    answer.baseline = find_path (question->baseline, question->baseline_thread,
                                 question->baseline_range, cancellable, NULL);
  answer.summary = g_steal_pointer (&summary);
  return g_memdup2 (&answer, sizeof answer);
}

static void
show_model (FpPathPage *self, FpTimeModel *model)
{
  fp_time_graph_set_model (self->graph, model);
  fp_time_graph_set_mark (self->graph, FP_RANGE_ALL);
}

static void
fp_path_page_clear (FpPage *page)
{
  FpPathPage *self = FP_PATH_PAGE (page);

  fp_job_cancel (self->job);
  fp_job_cancel (self->suggestion);
  g_clear_pointer (&self->displaced, g_free);
  fp_flame_pane_clear (self->pane);
  fp_path_panel_show (self->panel, NULL);
  FP_CLEAR_LATER (&self->summary, fp_path_summary_unref);
  show_model (self, NULL);
  gtk_label_set_text (self->extent, "");
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->layout));
}

static void
show_failure (FpPathPage *self, const char *reason)
{
  g_autofree char *markup = g_markup_escape_text (reason, -1);

  fp_path_page_clear (FP_PAGE (self));
  adw_status_page_set_description (self->empty, markup);
  gtk_widget_set_visible (adw_status_page_get_child (self->empty),
                          fp_view_state_has_range (fp_page_get_state (FP_PAGE (self))));
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->empty));
  fp_view_state_set_path (fp_page_get_state (FP_PAGE (self)), NULL);
}

/* Adds to what `extent` says. */
static void
show_baseline (FpPathPage *self, const FpCriticalPath *baseline)
{
  const char *extent = gtk_label_get_text (self->extent);

  if (baseline == NULL)
    {
      if (fp_baseline_get_recording (fp_page_get_state (FP_PAGE (self))) != NULL)
        /* Translators: %s is a path's extent, such as "1.48 s across 4 threads" */
        fp_label_take_text (self->extent,
                            /* Translators: %s is such as "2 s across 3 threads" */
                            g_strdup_printf (_ ("%s; the baseline has no such path"), extent));
      return;
    }

  g_autofree char *length = fp_format_duration ((double)fp_critical_path_get_length (baseline));
  /* Translators: a path's extent, then the length and the thread of the baseline's path */
  fp_label_take_text (
      self->extent,
      /* Translators: "2 s across 3 threads", and the baseline's duration and thread */
      g_strdup_printf (_ ("%s, against %s for %s"), extent, length,
                       baseline->recording->threads.data[baseline->thread].label));
}

static gboolean
is_same_subject (const FpCriticalPath *a, const FpCriticalPath *b)
{
  return a->thread == b->thread && a->range.from == b->range.from && a->range.to == b->range.to;
}

static void
on_answered (gpointer owner, gpointer result, const GError *error)
{
  FpPathPage *self = owner;
  Answer *answer = result;

  if (error != NULL)
    {
      show_failure (self, error->message);
      return;
    }

  FpCriticalPath *path = answer->summary->path;
  g_autofree char *length = fp_format_duration ((double)fp_critical_path_get_length (path));

  fp_label_take_text (
      self->extent,
      g_strdup_printf (ngettext ("%s in %'lu thread", "%s across %'lu threads", answer->n_threads),
                       length, answer->n_threads));
  show_baseline (self, answer->baseline);
  if (self->summary != NULL && !is_same_subject (self->summary->path, path))
    fp_flame_view_zoom_to (fp_flame_pane_get_view (self->pane), FP_ROOT_NODE);
  fp_flame_pane_set_path (self->pane, path, answer->baseline);
  FP_CLEAR_LATER (&self->summary, fp_path_summary_unref);
  self->summary = fp_path_summary_ref (answer->summary);
  fp_path_panel_show (self->panel, answer->summary);
  show_model (self, answer->model);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->layout));
  fp_view_state_set_path (fp_page_get_state (FP_PAGE (self)), path);
  fp_release_later (answer, free_answer);
}

static void
ask (FpPathPage *self, FpViewState *state)
{
  FpRecording *baseline = fp_baseline_get_recording (state);
  const Question question = { fp_recording_ref (fp_view_state_get_recording (state)),
                              fp_view_state_get_path_thread (state),
                              fp_view_state_get_range (state),
                              baseline != NULL ? fp_recording_ref (baseline) : NULL,
                              fp_baseline_find_path_thread (state),
                              fp_view_state_get_baseline (state)->range };

  fp_job_start (self->job, g_memdup2 (&question, sizeof question));
}

static gpointer
suggest_thread (gpointer recording, GCancellable *cancellable, GError **error)
{
  const FpThreadId thread = fp_critical_path_suggest_thread (recording);

  return g_memdup2 (&thread, sizeof thread);
}

static void
on_suggested (gpointer owner, gpointer result, const GError *error)
{
  FpViewState *state = fp_page_get_state (owner);
  g_autofree FpThreadId *thread = result;

  if (thread != NULL && fp_view_state_get_path_thread (state) == FP_NONE)
    fp_view_state_set_path_thread (state, *thread);
}

static gboolean
choose_metric (FpViewState *state, const char *name)
{
  const GPtrArray *metrics = fp_view_state_get_metrics (state);

  for (guint i = 0; i < metrics->len; i++)
    if (g_str_equal (((const FpMetric *)metrics->pdata[i])->name, name))
      {
        fp_view_state_set_metric (state, metrics->pdata[i]);
        return TRUE;
      }
  return FALSE;
}

/* Counts and samples give waiting no width, and waiting is what a path is about. */
static void
prefer_time (FpPathPage *self, FpViewState *state)
{
  static const char *const times[] = { FP_TYPE_TIME, FP_TYPE_CPU, FP_TYPE_OFF_CPU, NULL };
  const char *name = fp_view_state_get_metric (state)->name;

  self->wants_time = FALSE;
  if (g_strv_contains (times, name))
    return;
  g_free (self->displaced);
  self->displaced = g_strdup (name);
  choose_metric (state, FP_TYPE_TIME);
}

/* On the other pages, time would bury a profile under the waits of idle threads. */
static void
fp_path_page_unmap (GtkWidget *widget)
{
  FpPathPage *self = FP_PATH_PAGE (widget);
  FpViewState *state = fp_page_get_state (FP_PAGE (self));
  g_autofree char *displaced = g_steal_pointer (&self->displaced);

  GTK_WIDGET_CLASS (fp_path_page_parent_class)->unmap (widget);
  if (displaced != NULL && g_str_equal (fp_view_state_get_metric (state)->name, FP_TYPE_TIME))
    self->wants_time = choose_metric (state, displaced);
}

static void
fp_path_page_update (FpPage *page, FpViewChange changes)
{
  FpPathPage *self = FP_PATH_PAGE (page);
  FpViewState *state = fp_page_get_state (page);

  fp_flame_pane_update (self->pane, changes);
  if ((changes & FP_CHANGE_PATH_THREAD) || self->wants_time)
    prefer_time (self, state);
  if (!(changes & (FP_CHANGE_RANGE | FP_CHANGE_PATH_THREAD | FP_CHANGE_BASELINE)))
    return;
  if (fp_view_state_get_path_thread (state) != FP_NONE)
    ask (self, state);
  else
    fp_job_start (self->suggestion, fp_recording_ref (fp_view_state_get_recording (state)));
}

static void
fp_path_page_offer (FpPage *page, FpExport *export)
{
  FpPathPage *self = FP_PATH_PAGE (page);

  if (self->summary == NULL)
    return;
  fp_flame_pane_offer (self->pane, export);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self->pane)))
    {
      export->time_model = fp_time_model_ref (fp_time_graph_get_model (self->graph));
      export->time_picture.range = fp_time_graph_get_view (self->graph);
    }
  export->path_summary = fp_path_summary_ref (self->summary);
  export->path = fp_critical_path_ref (self->summary->path);
  export->recording = fp_recording_ref (export->path->recording);
  export->range = export->path->range;
  export->draws_path = TRUE;
}

static const FpAdvice *
fp_path_page_check (const FpRecording *recording)
{
  static const FpAdvice no_states = {
    N_ ("No Scheduler Events in This Trace"),
    N_ ("A critical path follows who woke whom, which only the kernel's sched_switch and "
        "sched_waking events tell. Record them like this, adding --perf to use perf rather than "
        "LTTng:"),
    "sudo flamepath-cli record --kernel -o trace -- ./program",
  };

  return recording->has_states ? NULL : &no_states;
}

static void
on_activated (FpPathPage *self, const FpPortion *place, const FpContributor *contributor)
{
  FpFlameView *view = fp_flame_pane_get_view (self->pane);
  const FpFlameLayout *layout = fp_flame_view_get_layout (view);

  fp_path_layout_reveal (self->layout, contributor != NULL ? FP_PART_FLAME : FP_PART_TIME);
  fp_time_graph_reveal (self->graph, place->thread, place->longest);
  if (contributor != NULL && layout != NULL)
    fp_flame_view_set_selected_node (
        view, fp_contributor_find_node (contributor, fp_flame_layout_get_tree (layout),
                                        fp_flame_pane_is_inverted (self->pane)));
}

static void
on_range_marked (FpPathPage *self)
{
  const FpRange mark = fp_time_graph_get_mark (self->graph);

  if (mark.from != FP_TIME_MIN)
    fp_view_state_set_range (fp_page_get_state (FP_PAGE (self)), mark);
}

static void
fp_path_page_constructed (GObject *object)
{
  static const FpJobFuncs funcs = { find_answer, on_answered, free_question, free_answer };
  static const FpJobFuncs suggestion_funcs
      = { suggest_thread, on_suggested, (GDestroyNotify)fp_recording_unref, g_free };
  FpPathPage *self = FP_PATH_PAGE (object);
  FpViewState *state = fp_page_get_state (FP_PAGE (self));

  G_OBJECT_CLASS (fp_path_page_parent_class)->constructed (object);
  self->pane = fp_flame_pane_new (state);
  self->graph = FP_TIME_GRAPH (fp_time_graph_new ());
  self->panel = g_object_new (FP_TYPE_PATH_PANEL, NULL);
  self->job = fp_view_state_create_job (state, &funcs, self);
  self->suggestion = fp_view_state_create_job (state, &suggestion_funcs, self);

  fp_path_layout_fill (self->layout,
                       (GtkWidget *[]){ GTK_WIDGET (self->pane), GTK_WIDGET (self->graph),
                                        GTK_WIDGET (self->panel) },
                       self->switcher);
  fp_thread_picker_attach (self->picker, state);
  g_signal_connect_object (self->panel, "activated", G_CALLBACK (on_activated), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->graph, "range-marked", G_CALLBACK (on_range_marked), self,
                           G_CONNECT_SWAPPED);
}

static gboolean
fp_path_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *pane = GTK_WIDGET (FP_PATH_PAGE (widget)->pane);

  return gtk_widget_get_mapped (pane)
             ? gtk_widget_grab_focus (pane)
             : GTK_WIDGET_CLASS (fp_path_page_parent_class)->grab_focus (widget);
}

static void
fp_path_page_dispose (GObject *object)
{
  fp_job_clear (&FP_PATH_PAGE (object)->job);
  fp_job_clear (&FP_PATH_PAGE (object)->suggestion);
  FP_CLEAR_LATER (&FP_PATH_PAGE (object)->summary, fp_path_summary_unref);
  g_clear_pointer (&FP_PATH_PAGE (object)->displaced, g_free);
  G_OBJECT_CLASS (fp_path_page_parent_class)->dispose (object);
}

static void
fp_path_page_class_init (FpPathPageClass *klass)
{
  FpPageClass *page_class = FP_PAGE_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = fp_path_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = fp_path_page_dispose;
  widget_class->grab_focus = fp_path_page_grab_focus;
  widget_class->unmap = fp_path_page_unmap;
  page_class->check = fp_path_page_check;
  page_class->clear = fp_path_page_clear;
  page_class->offer = fp_path_page_offer;
  page_class->update = fp_path_page_update;
  g_type_ensure (FP_TYPE_IF_ROOM);
  g_type_ensure (FP_TYPE_PATH_LAYOUT);
  g_type_ensure (FP_TYPE_THREAD_PICKER);
  g_type_ensure (FP_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-path-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpPathPage, picker);
  gtk_widget_class_bind_template_child (widget_class, FpPathPage, extent);
  gtk_widget_class_bind_template_child (widget_class, FpPathPage, switcher);
  gtk_widget_class_bind_template_child (widget_class, FpPathPage, stack);
  gtk_widget_class_bind_template_child (widget_class, FpPathPage, empty);
  gtk_widget_class_bind_template_child (widget_class, FpPathPage, layout);
}

static void
fp_path_page_init (FpPathPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
