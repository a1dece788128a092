#include "widgets/fp-focus.h"

gboolean
fp_focus_children (GtkWidget *widget, GtkDirectionType direction)
{
  const gboolean goes_back
      = direction == GTK_DIR_TAB_BACKWARD || direction == GTK_DIR_UP || direction == GTK_DIR_LEFT;
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (child == NULL)
    child = goes_back ? gtk_widget_get_last_child (widget) : gtk_widget_get_first_child (widget);
  while (child != NULL
         && !(gtk_widget_get_mapped (child) && gtk_widget_child_focus (child, direction)))
    child = goes_back ? gtk_widget_get_prev_sibling (child) : gtk_widget_get_next_sibling (child);
  return child != NULL;
}
