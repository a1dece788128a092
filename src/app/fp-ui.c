#include "app/fp-ui.h"

void
fp_widget_set_hint (GtkWidget *widget, const char *hint)
{
  gtk_widget_set_tooltip_text (widget, hint);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, hint, -1);
}

void
fp_label_take_text (GtkLabel *label, char *text)
{
  gtk_label_set_text (label, text);
  g_free (text);
}

void
fp_show_toast (GtkWidget *widget, const char *message)
{
  gtk_widget_activate_action (widget, "win.show-toast", "s", message);
}

void
fp_show_error (GtkWidget *widget, const char *message)
{
  g_autofree char *text = g_utf8_make_valid (message, -1);

  gtk_widget_activate_action (widget, "win.show-error", "s", text);
}
