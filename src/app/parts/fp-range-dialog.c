#include "config.h"

#include "app/parts/fp-range-dialog.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-time-graph-axis.h"

#include <glib/gi18n.h>

#define FP_TYPE_RANGE_DIALOG (fp_range_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FpRangeDialog, fp_range_dialog, FP, RANGE_DIALOG, AdwWindow)

struct _FpRangeDialog
{
  AdwWindow parent_instance;
  FpLoader *loader;
  FpSources *sources;
  FpRange selection; /* from the start of the trace, or FP_RANGE_ALL */
  FpJob *job;
  FpSurvey survey;
  FpRange range; /* from the start; empty while the entries hold none */

  GtkLabel *facts;
  GtkEditable *from;
  GtkEditable *to;
  GtkLabel *verdict;
};

G_DEFINE_FINAL_TYPE (FpRangeDialog, fp_range_dialog, ADW_TYPE_WINDOW)

static gint64
get_length (const FpRangeDialog *self)
{
  return self->survey.range.to - self->survey.range.from;
}

static char *
describe_range (const FpRangeDialog *self)
{
  const gint64 kept = MIN (self->range.to, get_length (self)) - self->range.from;
  g_autofree char *length = fp_format_duration ((double)kept);
  g_autofree char *share = fp_format_share ((double)kept / (double)get_length (self));

  /* Translators: a duration and a percentage */
  return g_strdup_printf (_ ("Opens %s, which is %s of the trace."), length, share);
}

static void
on_typed (FpRangeDialog *self)
{
  FpRange range;
  const char *mistake = NULL;

  if (!self->survey.is_timed)
    return;
  if (!fp_read_duration (self->from, &range.from) || !fp_read_duration (self->to, &range.to)
      || range.from < 0)
    mistake = _ ("Give times from the start, such as 1.5s or 20ms.");
  else if (range.from >= range.to)
    mistake = _ ("The range must end after it begins.");
  else if (range.from >= get_length (self))
    mistake = _ ("The trace ends before this range.");
  self->range = mistake == NULL ? range : (FpRange){ 0 };
  fp_label_take_text (self->verdict, mistake != NULL ? g_strdup (mistake) : describe_range (self));
  gtk_widget_set_css_classes (GTK_WIDGET (self->verdict),
                              (const char *[]){ mistake != NULL ? "error" : "dim-label", NULL });
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.open", mistake == NULL);
}

static gpointer
survey (gpointer sources, GCancellable *cancellable, GError **error)
{
  const FpLoadOptions options = fp_sources_get_options (sources);
  FpSurvey result;

  if (!fp_load_survey (&options, &result, cancellable, error))
    return NULL;
  if (result.is_timed)
    return g_memdup2 (&result, sizeof result);
  g_set_error_literal (
      error, FP_ERROR, FP_ERROR_INPUT,
      _ ("Only a CTF trace can be opened in part, and no events of one were found here."));
  return NULL;
}

/* From the start of the trace: what is selected, or else what was loaded, or else a round tenth. */
static FpRange
suggest_range (const FpRangeDialog *self)
{
  const FpReadOptions *read = &self->sources->read;

  if (self->selection.to != FP_TIME_MAX)
    return self->selection;
  if (read->from.kind != FP_BOUND_FROM_START && read->to.kind != FP_BOUND_FROM_START)
    return (FpRange){ 0, fp_ruler_round_step ((double)get_length (self) / 10) };
  return (FpRange){ read->from.kind == FP_BOUND_FROM_START ? read->from.time : 0,
                    read->to.kind == FP_BOUND_FROM_START ? read->to.time : get_length (self) };
}

static void
on_surveyed (gpointer owner, gpointer data, const GError *error)
{
  FpRangeDialog *self = owner;
  g_autofree FpSurvey *result = data;

  if (error != NULL)
    {
      fp_label_take_text (self->facts, fp_text_sanitize (error->message, -1));
      gtk_widget_add_css_class (GTK_WIDGET (self->facts), "error");
      return;
    }
  self->survey = *result;

  g_autofree char *length = fp_format_duration ((double)get_length (self));
  g_autofree char *name = fp_name_paths ((const char *const *)self->sources->paths);
  const FpRange range = suggest_range (self);
  g_autofree char *size = g_format_size (result->n_bytes);

  fp_label_take_text (
      self->facts, g_strdup_printf (_ ("“%s” lasts %s and takes %s on disk."), name, length, size));
  fp_write_duration (self->from, range.from);
  fp_write_duration (self->to, range.to);
  gtk_widget_set_sensitive (gtk_widget_get_parent (GTK_WIDGET (self->to)), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->from));
}

static void
open_range (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const FpRangeDialog *self = FP_RANGE_DIALOG (widget);

  self->sources->read = (FpReadOptions){
    .from = { self->range.from > 0 ? FP_BOUND_FROM_START : FP_BOUND_NONE, self->range.from },
    .to
    = { self->range.to < get_length (self) ? FP_BOUND_FROM_START : FP_BOUND_NONE, self->range.to },
  };
  fp_loader_open_range (self->loader, self->sources);
  gtk_window_close (GTK_WINDOW (widget));
}

void
fp_range_dialog_show (GtkWindow *window,
                      FpLoader *loader,
                      const FpLoadOptions *options,
                      FpRange selection)
{
  FpRangeDialog *self = g_object_new (FP_TYPE_RANGE_DIALOG, "transient-for", window, NULL);

  self->loader = g_object_ref (loader);
  self->sources = fp_sources_new (options);
  self->selection = selection;
  fp_job_start (self->job, fp_sources_new (options));
  gtk_window_present (GTK_WINDOW (self));
}

static void
choose_other (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (widget));

  gtk_window_close (GTK_WINDOW (widget));
  gtk_widget_activate_action (GTK_WIDGET (window), "win.open-other-range", NULL);
}

static void
fp_range_dialog_dispose (GObject *object)
{
  fp_job_clear (&FP_RANGE_DIALOG (object)->job);
  g_clear_object (&FP_RANGE_DIALOG (object)->loader);
  g_clear_pointer (&FP_RANGE_DIALOG (object)->sources, fp_sources_free);
  G_OBJECT_CLASS (fp_range_dialog_parent_class)->dispose (object);
}

static void
fp_range_dialog_class_init (FpRangeDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_range_dialog_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-range-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpRangeDialog, facts);
  gtk_widget_class_bind_template_child (widget_class, FpRangeDialog, from);
  gtk_widget_class_bind_template_child (widget_class, FpRangeDialog, to);
  gtk_widget_class_bind_template_child (widget_class, FpRangeDialog, verdict);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_install_action (widget_class, "range.open", NULL, open_range);
  gtk_widget_class_install_action (widget_class, "range.choose", NULL, choose_other);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
fp_range_dialog_init (FpRangeDialog *self)
{
  static const FpJobFuncs funcs = { survey, on_surveyed, (GDestroyNotify)fp_sources_free, g_free };

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.open", FALSE);
  self->job = fp_job_new (&funcs, self);
}
