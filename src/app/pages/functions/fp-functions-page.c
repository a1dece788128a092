#include "config.h"

#include "app/pages/functions/fp-functions-page.h"

#include "app/pages/functions/fp-change-list.h"
#include "app/pages/functions/fp-function-list.h"
#include "app/pages/functions/fp-function-tab.h"
#include "app/parts/fp-metric-picker.h"
#include "app/parts/fp-ui.h"
#include "base/fp-search.h"
#include "symbols/fp-short-name.h"
#include "widgets/flame/fp-flame-tooltip.h"
#include "widgets/fp-if-room.h"
#include "widgets/fp-wrap-box.h"

#include <glib/gi18n.h>

#define STATISTICS_COLUMNS                                                                         \
  (1 << FP_COLUMN_MEAN | 1 << FP_COLUMN_MIN | 1 << FP_COLUMN_MAX | 1 << FP_COLUMN_DEVIATION)

static const struct
{
  const char *name;
  const char *title;
  FpFunctionTab *(*create) (FpViewState *state);
} tabs[] = {
  { "neighbors", N_ ("Calls"), fp_neighbors_tab_new },
  { "graphs", N_ ("Graphs"), fp_graphs_tab_new },
  { "durations", N_ ("Durations"), fp_durations_tab_new },
  { "source", N_ ("Source"), fp_source_tab_new },
};

struct _FpFunctionsPage
{
  FpPage parent_instance;
  FpJob *job;
  FpProfile *profile; /* while the job runs, that of an earlier query */
  gboolean is_outdated;
  gboolean wants_reveal;
  FpFunctionId preselected; /* selected by the page itself, and only while it is shown */
  GSimpleActionGroup *options;
  FpFunctionList *list;
  FpChangeList *changes; /* takes its place while there is a baseline */
  GtkStack *lists;

  GtkWidget *content;
  FpMetricPicker *metric_picker;
  FpMetricPicker *second_picker;
  GtkEditable *filter;
  GtkLabel *count;
  GtkPaned *paned;
  GtkWidget *panel;
  GtkLabel *function_name;
  GtkStack *tabs;
};

G_DEFINE_FINAL_TYPE (FpFunctionsPage, fp_functions_page, FP_TYPE_PAGE)

static FpViewState *
get_state (FpFunctionsPage *self)
{
  return fp_page_get_state (FP_PAGE (self));
}

static int
get_option (FpFunctionsPage *self, const char *name)
{
  g_autoptr (GVariant) state
      = g_action_group_get_action_state (G_ACTION_GROUP (self->options), name);

  return g_variant_is_of_type (state, G_VARIANT_TYPE_BOOLEAN) ? g_variant_get_boolean (state)
                                                              : g_variant_get_int32 (state);
}

static gboolean
has_function (FpFunctionsPage *self)
{
  return self->profile != NULL
         && fp_profile_find_row (self->profile, fp_view_state_get_function (get_state (self)))
                != FP_NONE;
}

static void
show_function (FpFunctionsPage *self)
{
  const gboolean shortens = get_option (self, "shorten-templates");

  if (self->is_outdated)
    return;

  g_autoptr (FpChoice) choice
      = has_function (self) ? fp_choice_new (get_state (self), self->profile, shortens) : NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    fp_function_tab_set_choice (
        FP_FUNCTION_TAB (gtk_stack_get_child_by_name (self->tabs, tabs[i].name)), choice);
  gtk_widget_set_visible (self->panel, choice != NULL);
  if (choice == NULL)
    return;

  const FpRecording *recording = fp_choice_get_recording (choice);
  const char *whole_name = fp_functions_get (recording->functions, choice->function)->name;
  g_autofree char *name = shortens ? fp_shorten_templates (whole_name) : g_strdup (whole_name);
  fp_flame_label_set_name (self->function_name, name);
  GtkWidget *durations = gtk_stack_get_child_by_name (self->tabs, "durations");
  if (!recording->has_calls && gtk_stack_get_visible_child (self->tabs) == durations)
    gtk_stack_set_visible_child_name (self->tabs, tabs[0].name);
  gtk_stack_page_set_visible (gtk_stack_get_page (self->tabs, durations), recording->has_calls);
}

static GRegex *
compile (const char *text, gboolean is_regex)
{
  return *text != '\0' ? fp_search_compile (text, is_regex, NULL) : NULL;
}

static void
show_table (FpFunctionsPage *self)
{
  if (self->profile == NULL)
    return;

  FpViewState *state = get_state (self);
  g_autoptr (GRegex) filter = compile (gtk_editable_get_text (self->filter), FALSE);
  g_autoptr (GRegex) search
      = compile (fp_view_state_get_search (state), fp_view_state_get_search_is_regex (state));
  const gboolean compares = fp_change_list_show (self->changes, self->profile, filter, search);
  const gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->lists)) != NULL;
  gtk_stack_set_visible_child (self->lists,
                               compares ? GTK_WIDGET (self->changes) : GTK_WIDGET (self->list));
  if (had_focus)
    gtk_widget_grab_focus (gtk_stack_get_visible_child (self->lists));
  gtk_widget_set_visible (GTK_WIDGET (self->second_picker), !compares);
  gtk_widget_set_opacity (GTK_WIDGET (self->count), !compares);
  fp_function_list_show (self->list,
                         &(FpListContent){ self->profile, FP_NONE, .filters = { filter, search },
                                           .grouping = get_option (self, "grouping") });
}

/* The lower half is of more use with the costliest function than empty. */
static void
select_costliest (FpFunctionsPage *self)
{
  const FpFunctionTable *table = fp_function_list_get_table (self->list);

  if (table == NULL || self->is_outdated || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || fp_view_state_get_function (get_state (self)) != FP_NONE)
    return;
  for (gsize i = 0; i < MIN (table->rows.len, 100); i++)
    if (table->rows.data[i].function != NULL)
      {
        self->preselected
            = fp_profile_get_function (table->rows.data[i].profile, table->rows.data[i].row);
        fp_view_state_set_function (get_state (self), self->preselected);
        return;
      }
}

static void
on_filled (FpFunctionsPage *self)
{
  const FpFunctionTable *table = fp_function_list_get_table (self->list);

  if (table == NULL)
    {
      gtk_label_set_text (self->count, "");
      return;
    }

  const guint n_all = fp_profile_get_n_rows (table->spec->profile);
  fp_label_take_text (
      self->count, table->n_functions == n_all
                       ? g_strdup_printf (ngettext ("%'u function", "%'u functions", n_all), n_all)
                       : g_strdup_printf (_ ("%'u of %'u"), table->n_functions, n_all));
  if (self->wants_reveal)
    fp_function_list_select (self->list, fp_view_state_get_function (get_state (self)));
  self->wants_reveal = FALSE;
  select_costliest (self);
}

static gpointer
make_profile (gpointer shared, GCancellable *cancellable, GError **error)
{
  return fp_shared_tree_make_profile (shared, cancellable, error);
}

static void
on_made (gpointer owner, gpointer profile, const GError *error)
{
  FpFunctionsPage *self = owner;

  FP_CLEAR_LATER (&self->profile, fp_profile_unref);
  self->profile = profile;
  self->is_outdated = FALSE;
  self->wants_reveal = TRUE;
  if (profile == NULL)
    {
      fp_function_list_show (self->list, NULL);
      fp_change_list_show (self->changes, NULL, NULL, NULL);
    }
  if (error != NULL)
    fp_show_error (GTK_WIDGET (self), error->message);
  show_table (self);
  show_function (self);
}

static void
fp_functions_page_clear (FpPage *page)
{
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (page);

  fp_job_cancel (self->job);
  on_made (self, NULL, NULL);
  gtk_editable_set_text (self->filter, "");
}

static void
fp_functions_page_update (FpPage *page, FpViewChange changes)
{
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (page);
  FpViewState *state = get_state (self);

  if (changes & (FP_CHANGE_RANGE | FP_CHANGE_THREADS))
    {
      self->is_outdated = TRUE;
      fp_job_start (self->job, fp_view_state_share_tree (state));
    }
  if (changes & (FP_CHANGE_METRIC | FP_CHANGE_SEARCH | FP_CHANGE_BASELINE))
    show_table (self);
  if (fp_view_state_get_function (state) != self->preselected)
    self->preselected = FP_NONE;
  if (changes & FP_CHANGE_FUNCTION)
    fp_function_list_select (self->list, fp_view_state_get_function (state));
  if (changes & (FP_CHANGE_METRIC | FP_CHANGE_FUNCTION))
    show_function (self);
}

static void
on_option_changed (FpFunctionsPage *self, const char *name)
{
  fp_function_list_set_look (
      self->list, FP_ALL_COLUMNS & ~(get_option (self, "statistics") ? 0 : STATISTICS_COLUMNS),
      get_option (self, "shorten-templates"));
  if (g_str_equal (name, "grouping"))
    show_table (self);
  else
    show_function (self);
}

static gboolean
fp_functions_page_grab_focus (GtkWidget *widget)
{
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (widget);

  return (gtk_widget_get_mapped (self->content)
          && gtk_widget_grab_focus (gtk_stack_get_visible_child (self->lists)))
         || GTK_WIDGET_CLASS (fp_functions_page_parent_class)->grab_focus (widget);
}

static void
fp_functions_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fp_functions_page_parent_class)->map (widget);
  select_costliest (FP_FUNCTIONS_PAGE (widget));
}

static void
fp_functions_page_unmap (GtkWidget *widget)
{
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (widget);

  GTK_WIDGET_CLASS (fp_functions_page_parent_class)->unmap (widget);
  if (fp_view_state_get_function (get_state (self)) == self->preselected)
    fp_view_state_set_function (get_state (self), FP_NONE);
  self->preselected = FP_NONE;
}

static void
fp_functions_page_constructed (GObject *object)
{
  static const FpJobFuncs funcs = { make_profile, on_made, (GDestroyNotify)fp_shared_tree_unref,
                                    (GDestroyNotify)fp_profile_unref };
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (object);
  FpViewState *state = get_state (self);

  G_OBJECT_CLASS (fp_functions_page_parent_class)->constructed (object);
  self->job = fp_view_state_create_job (state, &funcs, self);
  self->list = fp_function_list_new (
      state,
      &(FpListStyle){ _ ("Function"),
                      _ ("No functions. Try another filter, other threads or a wider range."),
                      FP_COLUMN_SELF });
  gtk_widget_set_size_request (GTK_WIDGET (self->list), -1, 110);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "main-table");
  self->changes = fp_change_list_new (state);
  self->lists = GTK_STACK (gtk_stack_new ());
  gtk_stack_add_child (self->lists, GTK_WIDGET (self->list));
  gtk_stack_add_child (self->lists, GTK_WIDGET (self->changes));
  gtk_paned_set_start_child (self->paned, GTK_WIDGET (self->lists));
  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    gtk_stack_add_titled (self->tabs, GTK_WIDGET (tabs[i].create (state)), tabs[i].name,
                          _ (tabs[i].title));
  fp_metric_picker_attach_for_table (self->metric_picker, state);
  fp_metric_picker_attach_second (self->second_picker, state, _ ("Second Event Type"),
                                  _ ("No Second Type"));

  g_signal_connect_object (self->list, "selected", G_CALLBACK (fp_view_state_set_function), state,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->list, "filled", G_CALLBACK (on_filled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->options, "action-state-changed", G_CALLBACK (on_option_changed),
                           self, G_CONNECT_SWAPPED);
}

static void
fp_functions_page_dispose (GObject *object)
{
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (object);

  fp_job_clear (&self->job);
  FP_CLEAR_LATER (&self->profile, fp_profile_unref);
  g_clear_object (&self->options);
  G_OBJECT_CLASS (fp_functions_page_parent_class)->dispose (object);
}

static void
fp_functions_page_offer (FpPage *page, FpExport *export)
{
  FpFunctionsPage *self = FP_FUNCTIONS_PAGE (page);
  const FpFunctionTable *table = fp_function_list_get_table (self->list);
  FpProfileChanges *changes = fp_change_list_get_changes (self->changes);

  if (table == NULL)
    return;
  export->functions = fp_table_spec_copy (table->spec);
  export->changes = changes != NULL ? fp_profile_changes_ref (changes) : NULL;
  export->tree = fp_call_tree_ref (fp_profile_get_tree (table->spec->profile));
}

static void
fp_functions_page_class_init (FpFunctionsPageClass *klass)
{
  FpPageClass *page_class = FP_PAGE_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = fp_functions_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = fp_functions_page_dispose;
  widget_class->grab_focus = fp_functions_page_grab_focus;
  widget_class->map = fp_functions_page_map;
  widget_class->unmap = fp_functions_page_unmap;
  page_class->check = fp_page_check_stacks;
  page_class->clear = fp_functions_page_clear;
  page_class->offer = fp_functions_page_offer;
  page_class->update = fp_functions_page_update;
  g_type_ensure (FP_TYPE_IF_ROOM);
  g_type_ensure (FP_TYPE_METRIC_PICKER);
  g_type_ensure (FP_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               FP_RESOURCE ("ui/fp-functions-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, content);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, metric_picker);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, second_picker);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, filter);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, count);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, paned);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, panel);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, function_name);
  gtk_widget_class_bind_template_child (widget_class, FpFunctionsPage, tabs);
  gtk_widget_class_bind_template_callback (widget_class, show_table);
}

static void
fp_functions_page_init (FpFunctionsPage *self)
{
  /* The state of "grouping" is an FpTableGrouping. */
  static const GActionEntry options[] = {
    { .name = "grouping", .parameter_type = "i", .state = "0" },
    { .name = "shorten-templates", .state = "false" },
    { .name = "statistics", .state = "true" },
  };

  self->preselected = FP_NONE;
  self->options = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->options), options, G_N_ELEMENTS (options),
                                   NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_insert_action_group (self->content, "functions", G_ACTION_GROUP (self->options));
}
