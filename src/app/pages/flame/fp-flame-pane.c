#include "config.h"

#include "app/pages/flame/fp-flame-pane.h"

#include "app/pages/flame/fp-call-links.h"
#include "app/pages/flame/fp-details.h"
#include "app/pages/flame/fp-filter-chips.h"
#include "app/pages/flame/fp-flame-key.h"
#include "app/pages/flame/fp-function-link.h"
#include "app/parts/fp-metric-picker.h"
#include "app/parts/fp-ui.h"
#include "app/state/fp-baseline.h"
#include "widgets/fp-wrap-box.h"

#include <glib/gi18n.h>

/* From here on, the statistics of calls take long enough that the picture comes first. */
#define MIN_EVENTS_FOR_DRAFT 500000

/* A frame with less of the width than this has little room for a name. */
#define LEGIBLE_SHARE (1 / 32.0)

/* More threads than this are merged without a look at their widths. */
#define MAX_THREADS_APART 500

struct _FpFlamePane
{
  GtkBox parent_instance;
  FpViewState *state;
  FpJob *job;
  FpFlameRecipe *recipe;
  GSimpleActionGroup *options;
  gboolean may_regroup;    /* until a recording's first graph is shown */
  gboolean was_regrouped;  /* the grouping is not the user's choice */
  gconstpointer chosen_in; /* the layout in which a function is selected; only compared */

  FpMetricPicker *metric_picker;
  FpMetricPicker *color_picker;
  GtkDropDown *grouping;
  FpFilterChips *chips;
  GtkStack *stack;
  FpFlameView *view;
  AdwStatusPage *empty;
  FpFlameKey *key;
  FpDetails *details;
};

G_DEFINE_FINAL_TYPE (FpFlamePane, fp_flame_pane, GTK_TYPE_BOX)

/* The "pane." actions. A choice's state is a value of the enum that it sets. */
static const struct
{
  const char *name;
  const char *initial;
  FpFlameStage stage;
} options[] = {
  { "invert", "false", FP_STAGE_RESHAPE }, { "collapse-recursion", "false", FP_STAGE_RESHAPE },
  { "child-order", "0", FP_STAGE_LAYOUT }, { "thread-order", "0", FP_STAGE_LAYOUT },
  { "color-mode", "0", FP_STAGE_DRAW },    { "root-on-top", "true", FP_STAGE_DRAW },
  { "states", "false", FP_STAGE_DRAW },
};

static int
get_option (FpFlamePane *self, const char *name)
{
  g_autoptr (GVariant) state
      = g_action_group_get_action_state (G_ACTION_GROUP (self->options), name);

  return g_variant_is_of_type (state, G_VARIANT_TYPE_BOOLEAN) ? g_variant_get_boolean (state)
                                                              : g_variant_get_int32 (state);
}

static void
read_choices (FpFlamePane *self, FpFlameRecipe *recipe)
{
  static const FpGrouping groupings[] = { FP_GROUP_THREAD, FP_GROUP_PROCESS, FP_GROUP_NONE };
  FpMetric *second = fp_view_state_get_second_metric (self->state);
  const FpComparing comparing = fp_view_state_get_comparing (self->state);

  g_clear_pointer (&recipe->options.color_metric, fp_metric_unref);
  g_clear_pointer (&recipe->filters, g_array_unref);
  g_clear_pointer (&recipe->shown.metric, fp_metric_unref);
  g_clear_pointer (&recipe->baseline.metric, fp_metric_unref);
  recipe->grouping = groupings[gtk_drop_down_get_selected (self->grouping)];
  recipe->filters = fp_filter_chips_list (self->chips);
  recipe->invert = get_option (self, "invert");
  recipe->collapse_recursion = get_option (self, "collapse-recursion");
  recipe->shown.metric = fp_metric_ref (fp_view_state_get_metric (self->state));
  recipe->options.color_metric = second != NULL ? fp_metric_ref (second) : NULL;
  recipe->options.child_order = get_option (self, "child-order");
  recipe->options.thread_order = get_option (self, "thread-order");
  recipe->baseline.metric = fp_baseline_find_metric (self->state);
  recipe->normalize = (comparing & FP_COMPARING_NORMALIZED) != 0;
  recipe->options.shows_removed = (comparing & FP_COMPARING_REMOVED) != 0;
}

/* The option is on offer only for a recording that has thread states. */
static void
update_state_rows (FpFlamePane *self)
{
  const FpRecording *recording = fp_view_state_get_recording (self->state);
  const gboolean has_states = recording != NULL && recording->has_states;

  g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self->options), "states"), "enabled",
                has_states, NULL);
  g_object_set (self->view, "shows-states", has_states && get_option (self, "states"), NULL);
}

static void
remake (FpFlamePane *self, FpFlameStage stage)
{
  FpFlameRecipe *recipe = self->recipe;
  const FpRecording *recording = fp_flame_side_get_recording (&recipe->shown);

  g_object_set (self->view, "color-mode", get_option (self, "color-mode"), "root-on-top",
                get_option (self, "root-on-top"), NULL);
  update_state_rows (self);
  if (stage == FP_STAGE_DRAW || recording == NULL || fp_view_state_get_metric (self->state) == NULL)
    return;
  read_choices (self, recipe);
  fp_flame_recipe_outdate (recipe, stage);
  if (recipe->shown.aggregated == NULL)
    recipe->costs_only = recording->has_calls && recording->n_events >= MIN_EVENTS_FOR_DRAFT;
  fp_job_start (self->job, fp_flame_recipe_copy (recipe));
}

/* The same picture again, with the statistics that tooltips and details show. */
static void
add_statistics (FpFlamePane *self)
{
  FpFlameRecipe *recipe = fp_flame_recipe_copy (self->recipe);

  recipe->costs_only = FALSE;
  fp_flame_recipe_outdate (recipe, FP_STAGE_AGGREGATE);
  fp_job_start (self->job, recipe);
}

static void
show_layout (FpFlamePane *self, FpFlameLayout *layout)
{
  fp_flame_view_set_layout (self->view, layout);
  gtk_stack_set_visible_child_name (self->stack, "graph");
  gtk_widget_set_visible (GTK_WIDGET (self->details), layout != NULL);
}

static void
show_empty (FpFlamePane *self, const char *title, const char *reason)
{
  g_autofree char *markup = g_markup_escape_text (reason, -1);

  show_layout (self, NULL);
  adw_status_page_set_title (self->empty, title);
  adw_status_page_set_description (self->empty, markup);
  gtk_stack_set_visible_child_name (self->stack, "empty");
}

static gpointer
complete (gpointer recipe, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpFlameRecipe) copy = fp_flame_recipe_copy (recipe);

  return fp_flame_recipe_make (copy, FP_STAGE_LAYOUT, cancellable, error) ? g_steal_pointer (&copy)
                                                                          : NULL;
}

static gboolean
is_mostly_illegible (const FpFlameLayout *layout)
{
  const FpFlameRow row = fp_flame_layout_get_row (layout, 1);
  const double total = (double)fp_flame_layout_get_total (layout);
  double legible = 0;

  for (const FpFlameFrame *frame = row.begin; frame < row.end; frame++)
    if ((double)frame->width >= total * LEGIBLE_SHARE)
      legible += (double)frame->width;
  return legible < total / 2;
}

static void
regroup (FpFlamePane *self, guint position)
{
  gtk_drop_down_set_selected (self->grouping, position);
  self->was_regrouped = TRUE;
}

static void
on_completed (gpointer owner, gpointer result, const GError *error)
{
  FpFlamePane *self = owner;

  if (error != NULL)
    {
      fp_flame_key_show (self->key, NULL, NULL);
      show_empty (self, _ ("Cannot Draw This Flame Graph"), error->message);
      return;
    }
  fp_flame_recipe_free (self->recipe);
  self->recipe = result;
  if (self->may_regroup && self->recipe->grouping != FP_GROUP_NONE
      && is_mostly_illegible (self->recipe->layout))
    {
      regroup (self, gtk_drop_down_get_selected (self->grouping) + 1);
      return;
    }
  self->may_regroup = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->color_picker),
                          fp_flame_layout_get_comparison (self->recipe->layout) == NULL);
  fp_flame_key_show (self->key, self->recipe->layout, fp_view_state_get_event_types (self->state));
  if (fp_flame_layout_get_total (self->recipe->layout) > 0)
    show_layout (self, self->recipe->layout);
  else if (fp_view_state_get_threads (self->state)->len == 0)
    show_empty (self, _ ("No Threads Selected"), _ ("Tick a thread in the sidebar."));
  else
    show_empty (self, _ ("Nothing to Show"),
                _ ("Try other threads, a wider range, another event type or fewer filters."));
  if (self->recipe->costs_only)
    add_statistics (self);
}

static void
on_selection_changed (FpFlamePane *self)
{
  const FpFlameLayout *layout = fp_flame_view_get_layout (self->view);
  const FpNodeId node = fp_flame_view_get_selected_node (self->view);
  const FpCallTree *tree;

  if (layout == NULL)
    {
      /* The next layout may get the address of this one. */
      self->chosen_in = NULL;
      return;
    }
  tree = fp_flame_layout_get_tree (layout);
  fp_details_show_node (self->details, tree, node != FP_NONE ? node : FP_ROOT_NODE,
                        fp_flame_layout_get_metric (layout));
  fp_details_show_change (self->details, fp_flame_layout_get_comparison (layout),
                          node != FP_NONE ? node : FP_ROOT_NODE);

  /* A selection that a new layout lacks was not given up by the user. */
  const gboolean was_chosen = self->chosen_in == layout;
  const gboolean is_function = node != FP_NONE && fp_call_tree_get_function (tree, node) != NULL;
  self->chosen_in = is_function ? layout : NULL;
  if (is_function || was_chosen)
    fp_view_state_set_function (self->state,
                                is_function ? fp_call_tree_get_nodes (tree)[node].id : FP_NONE);
}

static void
add_function_filter (FpFlamePane *self, FpFilterKind kind, FpFunctionId function)
{
  const FpRecording *recording = fp_call_tree_get_recording (
      fp_flame_layout_get_tree (fp_flame_view_get_layout (self->view)));

  fp_filter_chips_add (self->chips, &(FpFilter){ kind, function },
                       fp_functions_get (recording->functions, function)->name);
}

static void
on_focus_function (FpFlamePane *self, FpFunctionId function)
{
  add_function_filter (self, FP_FILTER_FOCUS, function);
}

static void
on_hide_function (FpFlamePane *self, FpFunctionId function)
{
  add_function_filter (self, FP_FILTER_HIDE_FUNCTION, function);
}

static void
on_hide_binary (FpFlamePane *self, const char *binary)
{
  g_autofree char *name = g_path_get_basename (binary);

  fp_filter_chips_add (
      self->chips, &(FpFilter){ FP_FILTER_HIDE_BINARY, FP_NONE, g_intern_string (binary) }, name);
}

static void
on_filters_changed (FpFlamePane *self)
{
  remake (self, FP_STAGE_RESHAPE);
}

static void
on_grouping_changed (FpFlamePane *self)
{
  self->was_regrouped = FALSE;
  if (self->state != NULL)
    remake (self, FP_STAGE_AGGREGATE);
}

static void
on_option_changed (FpFlamePane *self, const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    if (g_str_equal (name, options[i].name))
      remake (self, options[i].stage);
}

static void
on_search_step (FpFlamePane *self, int direction)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self->view)))
    gtk_widget_activate_action (GTK_WIDGET (self->view),
                                direction > 0 ? "flame.next-match" : "flame.previous-match", NULL);
}

FpFlamePane *
fp_flame_pane_new (FpViewState *state)
{
  static const FpJobFuncs funcs = { complete, on_completed, (GDestroyNotify)fp_flame_recipe_free,
                                    (GDestroyNotify)fp_flame_recipe_free };
  FpFlamePane *self = g_object_new (FP_TYPE_FLAME_PANE, NULL);

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  fp_view_state_watch_job (state, fp_flame_view_get_search_job (self->view));
  fp_call_links_attach (self->view);
  fp_function_link_attach (self->view, state);
  fp_metric_picker_attach (self->metric_picker, state);
  fp_metric_picker_attach_second (self->color_picker, state, _ ("Color by Event Type"),
                                  _ ("Default Colors"));
  g_signal_connect_object (state, "search-step", G_CALLBACK (on_search_step), self,
                           G_CONNECT_SWAPPED);
  return self;
}

void
fp_flame_pane_set_tree (FpFlamePane *self, FpSharedTree *tree, FpSharedTree *baseline)
{
  fp_flame_recipe_set_side (self->recipe, &self->recipe->shown, tree, NULL);
  fp_flame_recipe_set_side (self->recipe, &self->recipe->baseline, baseline, NULL);
  remake (self, FP_STAGE_AGGREGATE);
}

void
fp_flame_pane_set_path (FpFlamePane *self, FpCriticalPath *path, FpCriticalPath *baseline)
{
  /* A call that waits has next to no width on its own path, and a zoom would hide the cause. */
  fp_function_link_keep_zoom (self->view);
  fp_flame_recipe_set_side (self->recipe, &self->recipe->shown, NULL, path);
  fp_flame_recipe_set_side (self->recipe, &self->recipe->baseline, NULL, baseline);
  remake (self, FP_STAGE_AGGREGATE);
}

void
fp_flame_pane_update (FpFlamePane *self, FpViewChange changes)
{
  if (changes & FP_CHANGE_METRIC)
    remake (self, FP_STAGE_COMPARE);
  if (changes & FP_CHANGE_SEARCH)
    g_object_set (self->view, "search-text", fp_view_state_get_search (self->state), "search-regex",
                  fp_view_state_get_search_is_regex (self->state), NULL);
}

void
fp_flame_pane_clear (FpFlamePane *self)
{
  fp_job_cancel (self->job);
  fp_flame_recipe_set_side (self->recipe, &self->recipe->shown, NULL, NULL);
  fp_flame_recipe_set_side (self->recipe, &self->recipe->baseline, NULL, NULL);
  fp_filter_chips_clear (self->chips);
  fp_flame_key_show (self->key, NULL, NULL);
  show_layout (self, NULL);
}

void
fp_flame_pane_offer (FpFlamePane *self, FpExport *export)
{
  FpFlameLayout *layout = fp_flame_view_get_layout (self->view);

  if (layout == NULL || layout != self->recipe->layout)
    return;
  export->layout = fp_flame_layout_ref (layout);
  export->flame_picture = fp_flame_view_get_picture (self->view);
  export->tree = fp_call_tree_ref (self->recipe->shown.reshaped);
}

void
fp_flame_pane_suit_threads (FpFlamePane *self, guint n_threads)
{
  if (n_threads > MAX_THREADS_APART)
    regroup (self, g_list_model_get_n_items (gtk_drop_down_get_model (self->grouping)) - 1);
  else if (self->was_regrouped)
    regroup (self, 0);
  self->may_regroup = TRUE;
}

FpFlameView *
fp_flame_pane_get_view (FpFlamePane *self)
{
  return self->view;
}

gboolean
fp_flame_pane_is_inverted (FpFlamePane *self)
{
  return get_option (self, "invert");
}

static gboolean
fp_flame_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (gtk_stack_get_visible_child (FP_FLAME_PANE (widget)->stack));
}

static void
fp_flame_pane_dispose (GObject *object)
{
  FpFlamePane *self = FP_FLAME_PANE (object);

  if (self->job != NULL)
    fp_flame_pane_clear (self);
  fp_job_clear (&self->job);
  g_clear_pointer (&self->recipe, fp_flame_recipe_free);
  g_clear_object (&self->options);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_flame_pane_parent_class)->dispose (object);
}

static void
fp_flame_pane_class_init (FpFlamePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_flame_pane_dispose;
  widget_class->grab_focus = fp_flame_pane_grab_focus;
  g_type_ensure (FP_TYPE_DETAILS);
  g_type_ensure (FP_TYPE_FILTER_CHIPS);
  g_type_ensure (FP_TYPE_FLAME_KEY);
  g_type_ensure (FP_TYPE_FLAME_VIEW);
  g_type_ensure (FP_TYPE_METRIC_PICKER);
  g_type_ensure (FP_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-flame-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, metric_picker);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, grouping);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, color_picker);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, key);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, chips);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, stack);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, view);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, empty);
  gtk_widget_class_bind_template_child (widget_class, FpFlamePane, details);
  gtk_widget_class_bind_template_callback (widget_class, on_grouping_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_filters_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_function);
  gtk_widget_class_bind_template_callback (widget_class, on_hide_function);
  gtk_widget_class_bind_template_callback (widget_class, on_hide_binary);
}

static void
fp_flame_pane_init (FpFlamePane *self)
{
  self->recipe = g_new0 (FpFlameRecipe, 1);
  self->recipe->release = fp_release_later;
  self->options = g_simple_action_group_new ();
  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    {
      const GActionEntry entry
          = { .name = options[i].name,
              .parameter_type = g_ascii_isdigit (*options[i].initial) ? "i" : NULL,
              .state = options[i].initial };
      g_action_map_add_action_entries (G_ACTION_MAP (self->options), &entry, 1, NULL);
    }
  g_signal_connect_object (self->options, "action-state-changed", G_CALLBACK (on_option_changed),
                           self, G_CONNECT_SWAPPED);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "pane", G_ACTION_GROUP (self->options));
  gtk_widget_init_template (GTK_WIDGET (self));
  fp_drop_down_name_button (self->grouping);
}
