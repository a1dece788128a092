#include "config.h"

#include "app/fp-shortcuts.h"

#include "app/fp-pages.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* The number of the last page follows. */
#define PAGE_KEYS "<Alt>1..."

/* One with no keys is a heading. A space parts alternatives. */
static const struct
{
  const char *title;
  const char *keys;
} shortcuts[] = {
  { N_ ("General") },
  { N_ ("Open a folder"), "<Control>o" },
  { N_ ("Open a file"), "<Control><Shift>o" },
  { N_ ("Reload"), "<Control>r F5" },
  { N_ ("Close the trace"), "<Control><Shift>w" },
  { N_ ("Show or hide the threads"), "F9" },
  { N_ ("Go to a page"), PAGE_KEYS },
  { N_ ("Main menu"), "F10" },
  { N_ ("New window"), "<Control>n" },
  { N_ ("Close the window"), "<Control>w" },
  { N_ ("Keyboard shortcuts"), "<Control>question" },
  { N_ ("Quit"), "<Control>q" },

  { N_ ("Search") },
  { N_ ("Search"), "<Control>f" },
  { N_ ("Next match"), "<Control>g" },
  { N_ ("Previous match"), "<Control><Shift>g" },
  { N_ ("Close the search"), "Escape" },

  { N_ ("Overview") },
  { N_ ("Narrow or widen"), "plus minus" },
  { N_ ("Move the range"), "Left Right" },
  { N_ ("Move its start"), "<Control>Left <Control>Right" },
  { N_ ("Move its end"), "<Shift>Left <Shift>Right" },
  { N_ ("Clear the range"), "<Control><Shift>a" },

  { N_ ("Flame Graph") },
  { N_ ("Select a neighbor"), "Left Right" },
  { N_ ("Select the caller or a callee"), "Up Down" },
  { N_ ("First or last frame"), "Home End" },
  { N_ ("Zoom to it"), "Return" },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Pan sideways"), "<Shift>Left <Shift>Right" },
  { N_ ("Pan up or down"), "<Shift>Up <Shift>Down" },
  { N_ ("Reset the zoom"), "0 Escape" },
  { N_ ("Back"), "<Alt>Left BackSpace" },
  { N_ ("Forward"), "<Alt>Right" },

  { N_ ("Selected Frame") },
  { N_ ("Copy the name"), "<Control>c" },
  { N_ ("Copy the stack"), "<Control><Shift>c" },
  { N_ ("Next or previous match"), "n <Shift>n" },
  { N_ ("Context menu"), "<Shift>F10" },

  { N_ ("Event Types") },
  { N_ ("Show or hide the event types"), "<Control>e" },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Redo"), "<Control><Shift>z" },
  { N_ ("Mark another completion"), "Up Down" },
  { N_ ("Take the completion"), "Tab" },

  { N_ ("Timeline") },
  { N_ ("Previous or next state"), "Left Right" },
  { N_ ("Another row"), "Up Down" },
  { N_ ("A page of rows"), "Page_Up Page_Down" },
  { N_ ("First or last row"), "Home End" },
  { N_ ("Zoom in"), "plus w" },
  { N_ ("Zoom out"), "minus s" },
  { N_ ("Pan left"), "<Shift>Left a" },
  { N_ ("Pan right"), "<Shift>Right d" },
  { N_ ("Zoom to the range"), "z" },
  { N_ ("Reset the zoom"), "0 Escape" },

  { N_ ("Selected State or Call") },
  { N_ ("Zoom to it"), "Return" },
  { N_ ("Use it as the range"), "m" },
  { N_ ("Go to the waker"), "k" },
  { N_ ("Fold or unfold its row"), "space" },
  { N_ ("Copy the description"), "<Control>c" },
  { N_ ("Context menu"), "<Shift>F10" },

  { N_ ("Durations") },
  { N_ ("Choose a bar"), "Left Right" },
  { N_ ("Choose none"), "Escape" },

  { N_ ("Clock Plots and Map") },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Zoom across"), "<Control>Right <Control>Left" },
  { N_ ("Zoom up"), "<Control>Up <Control>Down" },
  { N_ ("Pan sideways"), "Left Right" },
  { N_ ("Pan up or down"), "Up Down" },
  { N_ ("Show everything"), "0 Escape" },
};

static GtkWidget *
create_row (const char *title, const char *keys)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);
  g_autofree char *all_keys = g_str_equal (keys, PAGE_KEYS)
                                  ? g_strdup_printf ("%s%u", keys, fp_pages_get_count ())
                                  : g_strdup (keys);

  adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", all_keys,
                                                "valign", GTK_ALIGN_CENTER, NULL));
  return GTK_WIDGET (row);
}

/* GtkShortcutsWindow does not scroll, and so does not fit a small screen. */
void
fp_shortcuts_show (GtkWindow *parent)
{
  AdwPreferencesWindow *window = g_object_new (
      ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for", parent,
      "destroy-with-parent", TRUE, "default-width", 600, "default-height", 560, NULL);
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, NULL);
  AdwPreferencesGroup *group = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys != NULL)
      adw_preferences_group_add (group, create_row (_ (shortcuts[i].title), shortcuts[i].keys));
    else
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i].title), NULL);
        adw_preferences_page_add (page, group);
      }
  gtk_widget_add_css_class (GTK_WIDGET (page), "shortcuts");
  adw_preferences_window_add (window, page);
  gtk_window_present (GTK_WINDOW (window));
}
