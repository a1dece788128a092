/* A histogram of a function's calls, and a list of those in the chosen bin. */
#include "config.h"

#include "app/pages/functions/fp-function-tab.h"
#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "widgets/fp-histogram-view.h"
#include "widgets/fp-index-model.h"
#include "widgets/fp-lists.h"

#include <glib/gi18n.h>

#define MAX_LISTED 1000
#define LIST_WIDTH 300

G_DECLARE_FINAL_TYPE (FpDurationsTab, fp_durations_tab, FP, DURATIONS_TAB, FpFunctionTab)

/* A job's input, and with `calls` its result. */
typedef struct
{
  FpChoice *choice;
  gboolean has_histogram;
  FpRange durations;
  FpDurationBins histogram;
  GArray *calls;
} Finding;

struct _FpDurationsTab
{
  FpFunctionTab parent_instance;
  FpJob *job;
  Finding *finding;
  FpHistogramView *histogram;
  GtkLabel *heading;
  FpIndexModel *model;
};

G_DEFINE_FINAL_TYPE (FpDurationsTab, fp_durations_tab, FP_TYPE_FUNCTION_TAB)

static void
free_finding (gpointer data)
{
  Finding *finding = data;

  fp_choice_unref (finding->choice);
  g_clear_pointer (&finding->calls, g_array_unref);
  g_free (finding);
}

static const FpStatistic *
get_statistic (const FpChoice *choice)
{
  return fp_profile_get_statistic (
      choice->profile, fp_profile_find_row (choice->profile, choice->function), FP_CALL_DURATION);
}

static gpointer
find_calls (gpointer input, GCancellable *cancellable, GError **error)
{
  Finding finding = *(Finding *)input;
  const FpChoice *choice = finding.choice;
  const FpRecording *recording = fp_choice_get_recording (choice);

  if (finding.has_histogram
      && !fp_duration_bins_fill (&finding.histogram, recording, &choice->query, choice->function,
                                 get_statistic (choice), cancellable, error))
    return NULL;
  finding.calls = fp_list_calls (recording, &choice->query, choice->function, finding.durations,
                                 MAX_LISTED, cancellable, error);
  if (finding.calls == NULL)
    return NULL;
  fp_choice_ref (finding.choice);
  return g_memdup2 (&finding, sizeof finding);
}

static void
on_found (gpointer owner, gpointer result, const GError *error)
{
  FpDurationsTab *self = owner;

  fp_index_model_reset (self->model, 0);
  FP_CLEAR_LATER (&self->finding, free_finding);
  self->finding = result;
  fp_function_tab_set_message (owner, error != NULL ? error->message : NULL);
  if (result == NULL)
    return;
  if (self->finding->has_histogram)
    fp_histogram_view_set (self->histogram, &self->finding->histogram);
  fp_index_model_reset (self->model, self->finding->calls->len);

  g_autofree char *calls = fp_histogram_view_describe (self->histogram);
  /* Translators: %s is "5,000 calls of 1 ms to 2 ms" */
  fp_label_take_text (self->heading, self->finding->calls->len == MAX_LISTED
                                         /* Translators: %s is such as "12 calls of 1 ms to 2 ms" */
                                         ? g_strdup_printf (_ ("Longest of %s"), calls)
                                         : g_strdup (calls));
}

static void
start (FpDurationsTab *self, FpChoice *choice, gboolean has_histogram, FpRange durations)
{
  const Finding finding = { fp_choice_ref (choice), has_histogram, durations };

  fp_job_start (self->job, g_memdup2 (&finding, sizeof finding));
}

static void
fp_durations_tab_show (FpFunctionTab *tab, FpChoice *choice)
{
  FpDurationsTab *self = FP_DURATIONS_TAB (tab);

  if (choice != NULL && get_statistic (choice) != NULL)
    {
      start (self, choice, TRUE, FP_RANGE_ALL);
      return;
    }
  fp_job_cancel (self->job);
  on_found (self, NULL, NULL);
  fp_function_tab_set_message (tab, _ ("The recording has no timed call of this function."));
}

static void
on_bin_chosen (FpDurationsTab *self)
{
  /* Otherwise the histogram is about to be replaced. */
  if (self->finding != NULL
      && self->finding->choice == fp_function_tab_get_choice (FP_FUNCTION_TAB (self)))
    start (self, self->finding->choice, FALSE, fp_histogram_view_get_durations (self->histogram));
}

static void
on_activate (FpDurationsTab *self, guint position)
{
  const FpCall call = g_array_index (self->finding->calls, FpCall, position);

  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-call", "(uxx)", call.thread,
                              call.range.from, call.range.to);
}

static void
set_up_row (FpDurationsTab *self, GtkListItem *item)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *place = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (box), "numeric");
  gtk_widget_add_css_class (place, "dim-label");
  gtk_widget_set_tooltip_text (GTK_WIDGET (box), _ ("Show in the Timeline"));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 7, NULL));
  gtk_box_append (box, place);
  gtk_box_append (box, gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
bind_row (FpDurationsTab *self, GtkListItem *item)
{
  const FpRecording *recording = fp_choice_get_recording (self->finding->choice);
  const FpCall *call
      = &g_array_index (self->finding->calls, FpCall, gtk_list_item_get_position (item));
  GtkWidget *duration = gtk_widget_get_first_child (gtk_list_item_get_child (item));
  g_autofree char *start = fp_format_duration ((double)(call->range.from - recording->range.from));

  fp_label_take_text (GTK_LABEL (duration),
                      fp_format_duration ((double)(call->range.to - call->range.from)));
  /* Translators: when a call began, and its thread */
  fp_label_take_text (
      GTK_LABEL (gtk_widget_get_next_sibling (duration)),
      /* Translators: a time and a thread */
      g_strdup_printf (_ ("at %s in %s"), start, recording->threads.data[call->thread].label));

  g_autofree char *name
      = g_strjoin (" ", gtk_label_get_text (GTK_LABEL (duration)),
                   gtk_label_get_text (GTK_LABEL (gtk_widget_get_next_sibling (duration))), NULL);
  fp_list_name_row (duration, name);
}

static GtkWidget *
make_list (FpDurationsTab *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                              "width-request", LIST_WIDTH, "hexpand", FALSE, NULL);

  self->model = g_object_new (FP_TYPE_INDEX_MODEL, NULL);
  self->heading
      = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (set_up_row), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_row), self);

  GtkWidget *list = gtk_list_view_new (
      GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (self->model))), factory);
  gtk_list_view_set_single_click_activate (GTK_LIST_VIEW (list), TRUE);
  g_signal_connect_swapped (list, "activate", G_CALLBACK (on_activate), self);
  gtk_widget_add_css_class (list, "calls");
  gtk_widget_add_css_class (GTK_WIDGET (self->heading), "half-heading");
  gtk_widget_add_css_class (GTK_WIDGET (box), "second-half");
  gtk_box_append (box, GTK_WIDGET (self->heading));
  gtk_box_append (box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "vexpand", TRUE,
                                     "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  fp_list_make_one_tab_stop (list);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                  self->heading, NULL, -1);
  return GTK_WIDGET (box);
}

FpFunctionTab *
fp_durations_tab_new (FpViewState *state)
{
  static const FpJobFuncs funcs = { find_calls, on_found, free_finding, free_finding };
  FpDurationsTab *self = g_object_new (fp_durations_tab_get_type (), NULL);

  self->job = fp_view_state_create_job (state, &funcs, self);
  return FP_FUNCTION_TAB (self);
}

static void
fp_durations_tab_dispose (GObject *object)
{
  FpDurationsTab *self = FP_DURATIONS_TAB (object);

  fp_job_clear (&self->job);
  G_OBJECT_CLASS (fp_durations_tab_parent_class)->dispose (object);
  FP_CLEAR_LATER (&self->finding, free_finding);
}

static void
fp_durations_tab_class_init (FpDurationsTabClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_durations_tab_dispose;
  FP_FUNCTION_TAB_CLASS (klass)->show = fp_durations_tab_show;
}

static void
fp_durations_tab_init (FpDurationsTab *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->histogram = g_object_new (FP_TYPE_HISTOGRAM_VIEW, "hexpand", TRUE, NULL);
  g_signal_connect_swapped (self->histogram, "chosen", G_CALLBACK (on_bin_chosen), self);
  gtk_box_append (box, GTK_WIDGET (self->histogram));
  gtk_box_append (box, make_list (self));
  fp_function_tab_set_content (FP_FUNCTION_TAB (self), GTK_WIDGET (box));
}
