#include "widgets/fp-lists.h"

static gboolean
leave (GtkWidget *list, GVariant *direction, gpointer user_data)
{
  gtk_widget_set_can_focus (list, FALSE);
  g_signal_emit_by_name (gtk_widget_get_root (list), "move-focus", g_variant_get_int32 (direction));
  gtk_widget_set_can_focus (list, TRUE);
  return TRUE;
}

static void
add_exit (GtkEventController *controller, const char *keys, GtkDirectionType direction)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new_with_arguments (gtk_shortcut_trigger_parse_string (keys),
                                       gtk_callback_action_new (leave, NULL, NULL), "i",
                                       direction));
}

void
fp_list_make_one_tab_stop (GtkWidget *list)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();
  GtkWidget *scroller = gtk_widget_get_ancestor (list, GTK_TYPE_SCROLLED_WINDOW);

  add_exit (controller, "Tab|KP_Tab", GTK_DIR_TAB_FORWARD);
  add_exit (controller, "<Shift>Tab|<Shift>KP_Tab", GTK_DIR_TAB_BACKWARD);
  gtk_widget_add_controller (scroller, controller);
}

GtkWidget *
fp_list_get_row (GtkWidget *cell)
{
  while (cell != NULL && !g_str_equal (gtk_widget_get_css_name (cell), "row"))
    cell = gtk_widget_get_parent (cell);
  return cell;
}

void
fp_list_name_row (GtkWidget *cell, const char *name)
{
  GtkWidget *row = fp_list_get_row (cell);

  if (row != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}
