#include "config.h"

#include "app/parts/fp-baseline-bar.h"

#include "app/parts/fp-chooser.h"
#include "app/parts/fp-ui.h"
#include "app/parts/fp-warnings.h"
#include "app/state/fp-baseline.h"
#include "widgets/fp-wrap-box.h"

#include <glib/gi18n.h>

struct _FpBaselineBar
{
  GtkBox parent_instance;
  FpViewState *state;
  FpBaselineLoader *loader;
  GSimpleActionGroup *actions;

  GtkLabel *summary;
  GtkLabel *note;
  GtkWidget *warnings;
  GtkToggleButton *normalize;
  GtkToggleButton *removed;
};

G_DEFINE_FINAL_TYPE (FpBaselineBar, fp_baseline_bar, GTK_TYPE_BOX)

static gboolean
is_loading (FpBaselineBar *self)
{
  return fp_baseline_loader_get_loading_paths (self->loader) != NULL;
}

static char *
describe (FpBaselineBar *self)
{
  if (!is_loading (self))
    return fp_baseline_loader_describe (self->loader);

  g_autofree char *name = fp_name_paths (fp_baseline_loader_get_loading_paths (self->loader));
  return g_strdup_printf (_ ("Opening “%s” as the baseline…"), name);
}

static char *
advise (FpBaselineBar *self, const FpBaseline *baseline)
{
  const FpMetric *chosen = fp_baseline_get_table_metric (self->state);
  g_autoptr (FpMetric) metric = fp_baseline_find_namesake (self->state, chosen);
  const FpRange range = fp_view_state_get_range (self->state);

  if (is_loading (self) || baseline->kind == FP_BASELINE_NONE)
    return g_strdup ("");
  if (metric == NULL)
    return g_strdup_printf (_ ("The baseline has no “%s”"), chosen->long_name);
  if (baseline->kind == FP_BASELINE_RANGE && range.from == baseline->range.from
      && range.to == baseline->range.to)
    return g_strdup (_ ("Now select another range"));
  if (fp_metric_is_ratio (chosen))
    return g_strdup_printf (_ ("Only the Functions page compares by “%s”"), chosen->long_name);
  return g_strdup ("");
}

static void
enable (FpBaselineBar *self, const char *action, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)), enabled);
}

static void
refresh (FpBaselineBar *self)
{
  const FpBaseline *baseline = fp_view_state_get_baseline (self->state);
  const gboolean is_open = fp_view_state_get_recording (self->state) != NULL;
  const gboolean is_shown = baseline->kind != FP_BASELINE_NONE || is_loading (self);

  enable (self, "folder", is_open);
  enable (self, "file", is_open);
  enable (self, "range", fp_view_state_has_range (self->state));
  enable (self, "stop", is_shown);
  gtk_widget_set_visible (GTK_WIDGET (self), is_shown);
  gtk_widget_set_visible (self->warnings,
                          baseline->recording != NULL && baseline->recording->warnings->len > 0);
  if (is_shown)
    fp_label_take_text (self->summary, describe (self));
  fp_label_take_text (self->note, advise (self, baseline));
}

static void
on_chosen (GtkWidget *widget, const char *const *paths)
{
  fp_baseline_loader_open (FP_BASELINE_BAR (widget)->loader, paths);
}

static void
choose_folder (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fp_choose (self, FP_CHOOSE_FOLDERS, _ ("Compare With Trace Folder"), on_chosen);
}

static void
choose_file (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fp_choose (self, FP_CHOOSE_FILES, _ ("Compare With Trace File"), on_chosen);
}

static void
keep_range (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FpBaselineBar *self = data;

  fp_baseline_loader_set (
      self->loader, &(FpBaseline){ FP_BASELINE_RANGE, NULL, fp_view_state_get_range (self->state),
                                   fp_view_state_get_path_thread (self->state) });
}

static void
stop (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fp_baseline_loader_set (FP_BASELINE_BAR (self)->loader, &(FpBaseline){ FP_BASELINE_NONE });
}

static void
on_warnings_clicked (FpBaselineBar *self)
{
  fp_warnings_show (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                    fp_baseline_get_recording (self->state)->warnings);
}

static void
on_toggled (FpBaselineBar *self)
{
  fp_view_state_set_comparing (
      self->state, (gtk_toggle_button_get_active (self->normalize) ? FP_COMPARING_NORMALIZED : 0)
                       | (gtk_toggle_button_get_active (self->removed) ? FP_COMPARING_REMOVED : 0));
}

static void
on_state_changed (FpBaselineBar *self, FpViewChange changes)
{
  if (changes & (FP_CHANGE_BASELINE | FP_CHANGE_RANGE | FP_CHANGE_METRIC))
    refresh (self);
}

void
fp_baseline_bar_attach (FpBaselineBar *self,
                        FpViewState *state,
                        FpBaselineLoader *loader,
                        GtkWidget *window)
{
  static const GActionEntry entries[] = {
    { "folder", choose_folder }, { "file", choose_file }, { "range", keep_range }, { "stop", stop }
  };

  self->state = g_object_ref (state);
  self->loader = g_object_ref (loader);
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (window, "compare", G_ACTION_GROUP (self->actions));
  g_signal_connect_object (loader, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
  refresh (self);
}

static void
fp_baseline_bar_dispose (GObject *object)
{
  FpBaselineBar *self = FP_BASELINE_BAR (object);

  g_clear_object (&self->state);
  g_clear_object (&self->loader);
  g_clear_object (&self->actions);
  G_OBJECT_CLASS (fp_baseline_bar_parent_class)->dispose (object);
}

static void
fp_baseline_bar_class_init (FpBaselineBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_baseline_bar_dispose;
  g_type_ensure (FP_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-baseline-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpBaselineBar, summary);
  gtk_widget_class_bind_template_child (widget_class, FpBaselineBar, note);
  gtk_widget_class_bind_template_child (widget_class, FpBaselineBar, warnings);
  gtk_widget_class_bind_template_child (widget_class, FpBaselineBar, normalize);
  gtk_widget_class_bind_template_child (widget_class, FpBaselineBar, removed);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_warnings_clicked);
}

static void
fp_baseline_bar_init (FpBaselineBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
