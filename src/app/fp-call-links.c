#include "config.h"

#include "app/fp-call-links.h"

#include "app/fp-timeline-page.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *label;
} links[]
    = { { "longest", N_ ("Go to _Longest Call") }, { "shortest", N_ ("Go to Shor_test Call") } };

/* NULL unless the selected frame has timed calls. */
static const FpStatistic *
get_durations (FpFlameView *view)
{
  const FpNodeId node = fp_flame_view_get_selected_node (view);
  const FpCallTree *tree
      = node != FP_NONE ? fp_flame_layout_get_tree (fp_flame_view_get_layout (view)) : NULL;

  return tree != NULL && fp_call_tree_get_function (tree, node) != NULL
             ? fp_call_tree_get_statistic (tree, node, FP_CALL_DURATION)
             : NULL;
}

static void
follow (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  const FpStatistic *durations = get_durations (view);

  fp_timeline_show_call (view, g_str_equal (g_action_get_name (G_ACTION (action)), "longest")
                                   ? &durations->max_call
                                   : &durations->min_call);
}

static void
on_selected (FpFlameView *view, GParamSpec *pspec, GSimpleAction *action)
{
  g_simple_action_set_enabled (action, get_durations (view) != NULL);
}

void
fp_call_links_attach (FpFlameView *view)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GMenu) section = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (links); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (links[i].name, NULL);
      g_autofree char *name = g_strconcat ("call.", links[i].name, NULL);
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (links[i].label), name);

      g_signal_connect (action, "activate", G_CALLBACK (follow), view);
      g_signal_connect_object (view, "notify::selected-node", G_CALLBACK (on_selected), action, 0);
      on_selected (view, NULL, action);
      g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
      g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
      g_menu_append_item (section, item);
    }
  gtk_widget_insert_action_group (GTK_WIDGET (view), "call", G_ACTION_GROUP (group));
  fp_flame_view_add_menu_section (view, G_MENU_MODEL (section));
}
