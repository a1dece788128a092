#include "config.h"

#include "app/parts/fp-range-bar.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "paint/fp-time-graph-axis.h"
#include "widgets/fp-overview.h"

#include <glib/gi18n.h>

struct _FpRangeBar
{
  GtkBox parent_instance;
  FpViewState *state;
  FpJob *job;
  GtkLabel *kind;
  GtkLabel *summary;
  GtkWidget *clear_button;
  FpOverview *overview;
};

typedef struct
{
  FpRecording *recording;
  GArray *threads;
} Input;

G_DEFINE_FINAL_TYPE (FpRangeBar, fp_range_bar, GTK_TYPE_BOX)

static void
input_free (gpointer data)
{
  g_autofree Input *input = data;

  fp_recording_unref (input->recording);
  g_array_unref (input->threads);
}

static gpointer
measure (gpointer data, GCancellable *cancellable, GError **error)
{
  const Input *input = data;

  return fp_activity_new (input->recording, (const FpThreadId *)input->threads->data,
                          input->threads->len, cancellable, error);
}

static void
on_measured (gpointer owner, gpointer result, const GError *error)
{
  static const char *const kinds[] = {
    [FP_ACTIVITY_CPU] = N_ ("CPU Use"),
    [FP_ACTIVITY_CALLS] = N_ ("Call Activity"),
    [FP_ACTIVITY_SAMPLES] = N_ ("Samples"),
  };
  const FpRangeBar *self = owner;
  g_autofree FpActivity *activity = result;

  if (activity == NULL)
    return;

  const gboolean has_kind = activity->kind != FP_ACTIVITY_SAMPLES
                            || fp_view_state_get_recording (self->state)->has_samples;

  gtk_label_set_text (self->kind, has_kind ? _ (kinds[activity->kind]) : "");
  fp_overview_set_activity (self->overview, activity);
}

static char *
describe_range (FpRange range, FpTime origin)
{
  const gint64 step = (range.to - range.from) / 100;
  g_autofree char *from = fp_ruler_format (range.from - origin, range.to - origin, step);
  g_autofree char *to = fp_ruler_format (range.to - origin, range.to - origin, step);
  g_autofree char *length = fp_format_duration (range.to - range.from);

  /* Translators: a duration and two times */
  return g_strdup_printf (_ ("%s selected, from %s to %s"), length, from, to);
}

static void
show_range (FpRangeBar *self, const FpRecording *recording)
{
  const FpRange range = fp_view_state_get_range (self->state);
  const gboolean has_range = fp_view_state_has_range (self->state);
  g_autofree char *text = has_range ? describe_range (range, recording->range.from)
                                    : g_strdup (_ ("Drag to select a range"));

  fp_overview_set_selection (self->overview, range);
  gtk_label_set_text (self->summary, text);
  if (has_range)
    gtk_widget_remove_css_class (GTK_WIDGET (self->summary), "dim-label");
  else
    gtk_widget_add_css_class (GTK_WIDGET (self->summary), "dim-label");
  gtk_widget_set_visible (self->clear_button, has_range);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->overview),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static void
on_state_changed (FpRangeBar *self, FpViewChange changes)
{
  FpRecording *recording = fp_view_state_get_recording (self->state);
  const gboolean timed = recording != NULL && recording->timed;

  if (changes & FP_CHANGE_RECORDING)
    {
      fp_job_cancel (self->job);
      fp_overview_set_activity (self->overview, NULL);
      gtk_widget_set_visible (GTK_WIDGET (self), timed);
    }
  if (timed && (changes & FP_CHANGE_THREADS))
    {
      const Input input
          = { fp_recording_ref (recording), g_array_ref (fp_view_state_get_threads (self->state)) };
      fp_job_start (self->job, g_memdup2 (&input, sizeof input));
    }
  if (timed && (changes & FP_CHANGE_RANGE))
    show_range (self, recording);
}

static void
on_selection_changed (FpRangeBar *self)
{
  fp_view_state_set_range (self->state, fp_overview_get_selection (self->overview));
  fp_overview_set_selection (self->overview, fp_view_state_get_range (self->state));
}

void
fp_range_bar_attach (FpRangeBar *self, FpViewState *state)
{
  static const FpJobFuncs funcs = { measure, on_measured, input_free, g_free };

  self->state = g_object_ref (state);
  self->job = fp_view_state_create_job (state, &funcs, self);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
fp_range_bar_dispose (GObject *object)
{
  FpRangeBar *self = FP_RANGE_BAR (object);

  fp_job_clear (&self->job);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_range_bar_parent_class)->dispose (object);
}

static void
fp_range_bar_class_init (FpRangeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_range_bar_dispose;
  g_type_ensure (FP_TYPE_OVERVIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-range-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpRangeBar, kind);
  gtk_widget_class_bind_template_child (widget_class, FpRangeBar, summary);
  gtk_widget_class_bind_template_child (widget_class, FpRangeBar, clear_button);
  gtk_widget_class_bind_template_child (widget_class, FpRangeBar, overview);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
}

static void
fp_range_bar_init (FpRangeBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
