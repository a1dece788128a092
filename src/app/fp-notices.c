#include "config.h"

#include "app/fp-notices.h"

#include "app/fp-ui.h"

#include <glib/gi18n.h>

struct _FpNotices
{
  GtkBox parent_instance;
  GtkWidget *error_banner;
  GtkLabel *error_label;
  GtkWidget *range_button;
  GtkWidget *names_banner;
  GtkLabel *names_label;
  GtkWidget *folder_button;
};

G_DEFINE_FINAL_TYPE (FpNotices, fp_notices, GTK_TYPE_BOX)

static char *
explain (const FpMissingBinary *binary)
{
  switch (binary->reason)
    {
    case FP_MISSING_NOT_FOUND:
      return g_strdup_printf (_ ("Function names are missing: “%s” was not found."), binary->path);
    case FP_MISSING_OTHER_BUILD:
      return g_strdup_printf (
          _ ("Function names are missing: “%s” is not the build that was traced."), binary->path);
    case FP_MISSING_STRIPPED:
      return g_strdup_printf (_ ("Function names are missing: “%s” is stripped."), binary->path);
    case FP_MISSING_NO_MAPPING:
    default:
      return g_strdup (
          _ ("Function names are missing: the trace does not say which binary holds them."));
    }
}

/* Names the binary that would give the most names. */
static char *
describe_missing (const FpMissingBinary *missing, guint n_missing)
{
  const FpMissingBinary *worst = missing;
  g_autofree char *first = NULL;

  for (guint i = 1; i < n_missing; i++)
    if (missing[i].n_addresses > worst->n_addresses)
      worst = &missing[i];
  first = explain (worst);
  if (n_missing == 1)
    return g_steal_pointer (&first);
  /* Translators: %s is a sentence about one binary. */
  return g_strdup_printf (ngettext ("%s The warnings list %u more binary.",
                                    "%s The warnings list %u more binaries.", n_missing - 1),
                          first, n_missing - 1);
}

static void
on_state_changed (FpNotices *self, FpViewChange changes, FpViewState *state)
{
  const FpRecording *recording = fp_view_state_get_recording (state);
  const FpMissingBinary *missing = NULL;
  guint n_missing = 0;

  if (!(changes & FP_CHANGE_RECORDING))
    return;
  if (recording != NULL)
    missing = fp_functions_get_missing (recording->functions, &n_missing);
  if (n_missing > 0)
    fp_label_take_text (self->names_label, describe_missing (missing, n_missing));
  /* No folder helps with addresses that belong to no known binary. */
  gtk_widget_set_visible (self->folder_button,
                          n_missing > 1
                              || (n_missing == 1 && missing->reason != FP_MISSING_NO_MAPPING));
  gtk_widget_set_visible (self->names_banner, n_missing > 0);
  gtk_widget_set_visible (self->error_banner, FALSE);
}

void
fp_notices_attach (FpNotices *self, FpViewState *state)
{
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
}

void
fp_notices_show_error (FpNotices *self, const char *message)
{
  gtk_label_set_text (self->error_label, message);
  gtk_widget_set_visible (self->range_button, FALSE);
  gtk_widget_set_visible (self->error_banner, TRUE);
}

void
fp_notices_offer_range (FpNotices *self)
{
  gtk_widget_set_visible (self->range_button, TRUE);
}

static void
dismiss_banner (GtkWidget *button)
{
  gtk_widget_set_visible (gtk_widget_get_parent (button), FALSE);
}

static void
fp_notices_class_init (FpNoticesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-notices.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpNotices, error_banner);
  gtk_widget_class_bind_template_child (widget_class, FpNotices, error_label);
  gtk_widget_class_bind_template_child (widget_class, FpNotices, range_button);
  gtk_widget_class_bind_template_child (widget_class, FpNotices, names_banner);
  gtk_widget_class_bind_template_child (widget_class, FpNotices, names_label);
  gtk_widget_class_bind_template_child (widget_class, FpNotices, folder_button);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_banner);
}

static void
fp_notices_init (FpNotices *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
