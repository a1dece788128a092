#include "config.h"

#include "app/parts/fp-notices.h"

#include "app/parts/fp-ui.h"
#include "symbols/fp-symbols.h"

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

static gboolean
is_kernel (const FpMissingBinary *binary)
{
  return g_str_equal (binary->path, FP_KERNEL_BINARY);
}

static char *
explain (const FpMissingBinary *binary)
{
  if (is_kernel (binary))
    return g_strdup_printf (
        ngettext (
            "%'u kernel address has no name. Choose a copy of /proc/kallsyms from the traced boot.",
            "%'u kernel addresses have no name. Choose a copy of /proc/kallsyms from the traced "
            "boot.",
            binary->n_addresses),
        binary->n_addresses);
  switch (binary->reason)
    {
    case FP_MISSING_NOT_FOUND:
      return g_strdup_printf (_ ("Function names are missing: the traced build of “%s” was not "
                                 "found. Choose the folder that holds it."),
                              binary->path);
    case FP_MISSING_OTHER_BUILD:
      return g_strdup_printf (_ ("Function names are missing: “%s” is not the build that was "
                                 "traced. Choose the folder that holds that build."),
                              binary->path);
    case FP_MISSING_STRIPPED:
      return g_strdup_printf (_ ("Function names are missing: “%s” is stripped. Install its debug "
                                 "symbols and reload, or choose its debug file."),
                              binary->path);
    case FP_MISSING_NO_MAPPING:
    default:
      return g_strdup (_ ("Function names are missing: the trace does not say which binary holds "
                          "them. Choose a symbol file."));
    }
}

static char *
describe_missing (const FpMissingBinary *missing, guint n_missing)
{
  g_autofree char *first = explain (missing);

  if (n_missing == 1)
    return g_steal_pointer (&first);
  /* Translators: %s is a sentence about one binary. */
  return g_strdup_printf (ngettext ("%s The warnings list %u more binary.",
                                    "%s The warnings list %u more binaries.", n_missing - 1),
                          first, n_missing - 1);
}

static gboolean
can_folder_help (const FpMissingBinary *missing, guint n_missing)
{
  for (guint i = 0; i < n_missing; i++)
    if (missing[i].reason != FP_MISSING_NO_MAPPING && !is_kernel (&missing[i]))
      return TRUE;
  return FALSE;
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
  gtk_widget_set_visible (self->folder_button, can_folder_help (missing, n_missing));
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
dismiss_banner (GtkWidget *banner)
{
  gtk_widget_set_visible (banner, FALSE);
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
