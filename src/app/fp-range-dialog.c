#include "config.h"

#include "app/fp-range-dialog.h"

#include "app/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-time-graph-axis.h"
#include "readers/fp-load.h"

#include <glib/gi18n.h>

#define FP_TYPE_RANGE_DIALOG (fp_range_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FpRangeDialog, fp_range_dialog, FP, RANGE_DIALOG, AdwWindow)

struct _FpRangeDialog
{
  AdwWindow parent_instance;
  GStrv paths;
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
survey (gpointer paths, GCancellable *cancellable, GError **error)
{
  FpSurvey result;

  if (!fp_load_survey (&(FpLoadOptions){ .paths = paths }, &result, cancellable, error))
    return NULL;
  if (result.is_timed)
    return g_memdup2 (&result, sizeof result);
  g_set_error_literal (
      error, FP_ERROR, FP_ERROR_INPUT,
      _ ("Only a CTF trace can be opened in part, and no events of one were found here."));
  return NULL;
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
  g_autofree char *size = g_format_size (result->n_bytes);

  fp_label_take_text (
      self->facts, g_strdup_printf (_ ("The trace lasts %s and takes %s on disk."), length, size));
  fp_write_duration (self->from, 0);
  /* A tenth of it, as a round number. */
  fp_write_duration (self->to, fp_ruler_round_step ((double)get_length (self) / 10));
  gtk_widget_set_sensitive (gtk_widget_get_parent (GTK_WIDGET (self->to)), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->from));
}

static void
open_range (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const FpRangeDialog *self = FP_RANGE_DIALOG (widget);
  const FpReadOptions read = {
    .from = { self->range.from > 0 ? FP_BOUND_FROM_START : FP_BOUND_NONE, self->range.from },
    .to
    = { self->range.to < get_length (self) ? FP_BOUND_FROM_START : FP_BOUND_NONE, self->range.to },
  };
  FpWindow *window = FP_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (widget)));

  fp_loader_open_with (fp_window_get_loader (window),
                       &(FpLoadOptions){ (const char *const *)self->paths, .read = read });
  gtk_window_close (GTK_WINDOW (widget));
}

void
fp_range_dialog_show (FpWindow *window, const char *const *paths)
{
  FpRangeDialog *self = g_object_new (FP_TYPE_RANGE_DIALOG, "transient-for", window, NULL);

  self->paths = g_strdupv ((GStrv)paths);
  fp_job_start (self->job, g_strdupv (self->paths));
  gtk_window_present (GTK_WINDOW (self));
}

static void
fp_range_dialog_dispose (GObject *object)
{
  fp_job_clear (&FP_RANGE_DIALOG (object)->job);
  g_clear_pointer (&FP_RANGE_DIALOG (object)->paths, g_strfreev);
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
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
fp_range_dialog_init (FpRangeDialog *self)
{
  static const FpJobFuncs funcs = { survey, on_surveyed, (GDestroyNotify)g_strfreev, g_free };

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "range.open", FALSE);
  self->job = fp_job_new (&funcs, self);
}
