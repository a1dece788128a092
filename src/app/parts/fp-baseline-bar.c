#include "config.h"

#include "app/parts/fp-baseline-bar.h"

#include "app/parts/fp-chooser.h"
#include "app/parts/fp-ui.h"
#include "app/parts/fp-warnings.h"
#include "app/state/fp-baseline.h"
#include "base/fp-text.h"
#include "widgets/fp-wrap-box.h"

#include <glib/gi18n.h>

struct _FpBaselineBar
{
  GtkBox parent_instance;
  FpViewState *state;
  FpLoader *loader;
  FpJob *job;
  GSimpleActionGroup *actions;
  GStrv loading_paths; /* NULL unless a baseline is being read */
  GStrv paths;

  GtkLabel *summary;
  GtkLabel *note;
  GtkWidget *warnings;
  GtkToggleButton *normalize;
  GtkToggleButton *removed;
};

G_DEFINE_FINAL_TYPE (FpBaselineBar, fp_baseline_bar, GTK_TYPE_BOX)

static char *
describe_range (const FpRecording *recording, FpRange range)
{
  g_autofree char *from = fp_format_duration ((double)(range.from - recording->range.from));
  g_autofree char *to = fp_format_duration ((double)(range.to - recording->range.from));

  return g_strdup_printf (_ ("Baseline: %s to %s"), from, to);
}

static char *
describe (FpBaselineBar *self, const FpBaseline *baseline)
{
  GStrv paths = self->loading_paths != NULL ? self->loading_paths : self->paths;
  g_autofree char *name = paths != NULL ? fp_name_paths ((const char *const *)paths) : NULL;

  if (self->loading_paths != NULL)
    return g_strdup_printf (_ ("Opening “%s” as the baseline…"), name);
  if (baseline->kind == FP_BASELINE_RECORDING)
    return g_strdup_printf (_ ("Baseline: “%s”"), name);
  if (baseline->kind == FP_BASELINE_RANGE)
    return describe_range (fp_view_state_get_recording (self->state), baseline->range);
  return g_strdup (_ ("Baseline: first column"));
}

static char *
advise (FpBaselineBar *self, const FpBaseline *baseline)
{
  const FpMetric *chosen = fp_baseline_get_table_metric (self->state);
  g_autoptr (FpMetric) metric = fp_baseline_find_namesake (self->state, chosen);
  const FpRange range = fp_view_state_get_range (self->state);

  if (self->loading_paths != NULL || baseline->kind == FP_BASELINE_NONE)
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
  const gboolean is_shown = baseline->kind != FP_BASELINE_NONE || self->loading_paths != NULL;

  enable (self, "folder", is_open);
  enable (self, "file", is_open);
  enable (self, "range", fp_view_state_has_range (self->state));
  enable (self, "stop", is_shown);
  gtk_widget_set_visible (GTK_WIDGET (self), is_shown);
  gtk_widget_set_visible (self->warnings,
                          baseline->recording != NULL && baseline->recording->warnings->len > 0);
  fp_label_take_text (self->summary, describe (self, baseline));
  fp_label_take_text (self->note, advise (self, baseline));
}

const char *
fp_baseline_bar_get_summary (FpBaselineBar *self)
{
  return gtk_label_get_text (self->summary);
}

static void
set_baseline (FpBaselineBar *self, FpBaseline baseline)
{
  fp_job_cancel (self->job);
  g_clear_pointer (&self->loading_paths, g_strfreev);
  fp_view_state_set_baseline (self->state, &baseline);
}

static gpointer
load (gpointer data, GCancellable *cancellable, GError **error)
{
  const FpLoadOptions options = fp_sources_get_options (data);
  FpProgress progress = { 0 };

  return fp_load (&options, &progress, cancellable, error);
}

static void
on_loaded (gpointer owner, gpointer result, const GError *error)
{
  FpBaselineBar *self = owner;
  g_autoptr (FpRecording) recording = result;
  g_auto (GStrv) paths = g_steal_pointer (&self->loading_paths);

  if (recording == NULL)
    {
      fp_show_error (GTK_WIDGET (self), error->message);
      refresh (self);
      return;
    }
  g_strfreev (self->paths);
  self->paths = g_steal_pointer (&paths);
  set_baseline (self, (FpBaseline){ FP_BASELINE_RECORDING, recording, FP_RANGE_ALL });
}

/* It is named with the open recording's symbols. */
static void
open_baseline (FpBaselineBar *self, const char *const *paths)
{
  if (fp_view_state_get_recording (self->state) == NULL)
    return;

  const FpLoadOptions open = fp_loader_get_options (self->loader);
  const FpLoadOptions options
      = { paths, open.symbols, .read.n_folded_counts = open.read.n_folded_counts };

  g_strfreev (self->loading_paths);
  self->loading_paths = g_strdupv ((GStrv)paths);
  fp_job_start (self->job, fp_sources_new (&options));
  refresh (self);
}

static void
on_recording_loaded (FpBaselineBar *self, FpLoaderTask task)
{
  if (fp_loader_get_baseline (self->loader) != NULL)
    open_baseline (self, fp_loader_get_baseline (self->loader));
  /* Otherwise only one side would have the new names, and nothing would match. */
  else if (task == FP_LOADER_NAME
           && fp_view_state_get_baseline (self->state)->kind == FP_BASELINE_RECORDING)
    open_baseline (self, (const char *const *)self->paths);
}

static void
on_chosen (GtkWidget *widget, const char *const *paths)
{
  open_baseline (FP_BASELINE_BAR (widget), paths);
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

  set_baseline (self, (FpBaseline){ FP_BASELINE_RANGE, NULL, fp_view_state_get_range (self->state),
                                    fp_view_state_get_path_thread (self->state) });
}

static void
stop (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  set_baseline (self, (FpBaseline){ FP_BASELINE_NONE });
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
  if (changes & FP_CHANGE_RECORDING)
    {
      fp_job_cancel (self->job);
      g_clear_pointer (&self->loading_paths, g_strfreev);
    }
  if (changes & (FP_CHANGE_BASELINE | FP_CHANGE_RANGE | FP_CHANGE_METRIC))
    refresh (self);
}

void
fp_baseline_bar_attach (FpBaselineBar *self,
                        FpViewState *state,
                        FpLoader *loader,
                        GtkWidget *window)
{
  static const FpJobFuncs funcs
      = { load, on_loaded, (GDestroyNotify)fp_sources_free, (GDestroyNotify)fp_recording_unref };
  static const GActionEntry entries[] = {
    { "folder", choose_folder }, { "file", choose_file }, { "range", keep_range }, { "stop", stop }
  };

  self->state = g_object_ref (state);
  self->loader = g_object_ref (loader);
  self->job = fp_view_state_create_job (state, &funcs, self);
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (window, "compare", G_ACTION_GROUP (self->actions));
  g_signal_connect_object (loader, "loaded", G_CALLBACK (on_recording_loaded), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
  refresh (self);
}

static void
fp_baseline_bar_dispose (GObject *object)
{
  FpBaselineBar *self = FP_BASELINE_BAR (object);

  fp_job_clear (&self->job);
  g_clear_object (&self->state);
  g_clear_object (&self->loader);
  g_clear_object (&self->actions);
  g_clear_pointer (&self->loading_paths, g_strfreev);
  g_clear_pointer (&self->paths, g_strfreev);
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
