#include "app/parts/fp-ui.h"

#include "base/fp-locale.h"
#include "base/fp-time-parse.h"

#include <locale.h>

#define TOOLTIP_KEY "cell-tooltip"

void
fp_widget_set_hint (GtkWidget *widget, const char *hint)
{
  gtk_widget_set_tooltip_text (widget, hint);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, hint, -1);
}

static gboolean
show_tooltip (GtkWidget *cell, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const char *text = g_object_get_data (G_OBJECT (cell), TOOLTIP_KEY);

  gtk_tooltip_set_text (tooltip, text);
  return *text != '\0';
}

void
fp_cell_set_tooltip (GtkWidget *cell, const char *text)
{
  if (g_object_get_data (G_OBJECT (cell), TOOLTIP_KEY) == NULL)
    {
      gtk_widget_set_has_tooltip (cell, TRUE);
      g_signal_connect (cell, "query-tooltip", G_CALLBACK (show_tooltip), NULL);
    }
  g_object_set_data_full (G_OBJECT (cell), TOOLTIP_KEY, g_strdup (text), g_free);
}

static void
tell_choice (GtkDropDown *drop_down)
{
  GtkStringObject *choice = gtk_drop_down_get_selected_item (drop_down);

  gtk_accessible_update_property (
      GTK_ACCESSIBLE (gtk_widget_get_first_child (GTK_WIDGET (drop_down))),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      choice != NULL ? gtk_string_object_get_string (choice) : "", -1);
}

void
fp_drop_down_name_button (GtkDropDown *drop_down)
{
  gtk_accessible_update_relation (
      GTK_ACCESSIBLE (gtk_widget_get_first_child (GTK_WIDGET (drop_down))),
      GTK_ACCESSIBLE_RELATION_LABELLED_BY, drop_down, NULL, -1);
  g_signal_connect (drop_down, "notify::selected-item", G_CALLBACK (tell_choice), NULL);
  tell_choice (drop_down);
}

void
fp_label_take_text (GtkLabel *label, char *text)
{
  gtk_label_set_text (label, text);
  g_free (text);
}

gboolean
fp_read_duration (GtkEditable *entry, gint64 *nanoseconds)
{
  g_autofree char *number = fp_locale_respell_number (gtk_editable_get_text (entry));
  g_autoptr (GString) text = g_string_new (number);

  /* On the command line a bare number is nanoseconds, which nobody means here. */
  if (text->len > 0 && g_ascii_isdigit (text->str[text->len - 1]))
    g_string_append_c (text, 's');
  return fp_parse_duration (text->str, nanoseconds);
}

void
fp_write_duration (GtkEditable *entry, gint64 nanoseconds)
{
  const gint64 second = 1000000000;
  g_autoptr (GString) text = g_string_new (nanoseconds < 0 ? "-" : "");

  g_string_append_printf (text, "%" G_GINT64_FORMAT ".%09d", ABS (nanoseconds / second),
                          (int)ABS (nanoseconds % second));
  while (text->str[text->len - 1] == '0')
    g_string_truncate (text, text->len - 1);
  if (text->str[text->len - 1] == '.')
    g_string_truncate (text, text->len - 1);
  g_string_replace (text, ".", localeconv ()->decimal_point, 1);
  gtk_editable_set_text (entry, g_string_append (text, " s")->str);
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
