#include "app/parts/fp-warnings.h"

#include "app/parts/fp-ui.h"

void
fp_warnings_show (GtkWindow *parent, const GPtrArray *warnings)
{
  g_autoptr (GtkBuilder) builder
      = gtk_builder_new_from_resource (FP_RESOURCE ("ui/fp-warnings.ui"));
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));
  GtkStringList *list = GTK_STRING_LIST (gtk_builder_get_object (builder, "warnings"));

  for (guint i = 0; i < warnings->len; i++)
    gtk_string_list_take (list, g_utf8_make_valid (warnings->pdata[i], -1));
  gtk_window_set_transient_for (dialog, parent);
  gtk_window_present (dialog);
}
