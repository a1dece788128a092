#include "config.h"

#include "app/fp-pages.h"

#include "app/pages/clocks/fp-clocks-page.h"
#include "app/pages/critical-path/fp-path-page.h"
#include "app/pages/flame/fp-flame-page.h"
#include "app/pages/functions/fp-functions-page.h"
#include "app/pages/timeline/fp-timeline-page.h"

#include <glib/gi18n.h>

/* In the order of the view switcher, and of the shortcuts Alt+1, Alt+2 and so on. */
static const struct
{
  const char *name;
  const char *title;
  const char *icon_name;
  GType (*get_type) (void);
} pages[] = {
  { "flame", N_ ("Flame Graph"), "fp-flame-symbolic", fp_flame_page_get_type },
  { "timeline", N_ ("Timeline"), "fp-timeline-symbolic", fp_timeline_page_get_type },
  { "functions", N_ ("Functions"), "fp-functions-symbolic", fp_functions_page_get_type },
  { "critical-path", N_ ("Critical Path"), "fp-path-symbolic", fp_path_page_get_type },
  { "clocks", N_ ("Clocks"), "fp-clock-symbolic", fp_clocks_page_get_type },
};

guint
fp_pages_get_count (void)
{
  return G_N_ELEMENTS (pages);
}

void
fp_pages_add_all (AdwViewStack *stack, FpViewState *state, FpLoader *loader)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      adw_view_stack_add_titled_with_icon (
          stack, g_object_new (pages[i].get_type (), "state", state, "loader", loader, NULL),
          pages[i].name, _ (pages[i].title), pages[i].icon_name);
      gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (shortcuts),
          gtk_shortcut_new_with_arguments (gtk_keyval_trigger_new (GDK_KEY_1 + i, GDK_ALT_MASK),
                                           gtk_named_action_new ("win.page"), "s", pages[i].name));
    }
  gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (shortcuts),
                                     GTK_SHORTCUT_SCOPE_GLOBAL);
  gtk_widget_add_controller (GTK_WIDGET (stack), shortcuts);
}
