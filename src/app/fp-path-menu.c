#include "config.h"

#include "app/fp-path-menu.h"

#include <glib/gi18n.h>

static const FpCallTree *
get_tree (FpFlameView *view)
{
  return fp_flame_layout_get_tree (fp_flame_view_get_layout (view));
}

static FpThreadId
find_thread (FpFlameView *view)
{
  for (FpNodeId id = fp_flame_view_get_selected_node (view); id != FP_NONE;)
    {
      const FpNode *node = &fp_call_tree_get_nodes (get_tree (view))[id];

      if (node->kind == FP_NODE_THREAD)
        return node->id;
      id = node->parent;
    }
  return FP_NONE;
}

static const FpCall *
find_longest_call (FpFlameView *view)
{
  const FpNodeId node = fp_flame_view_get_selected_node (view);
  const FpStatistic *durations
      = node != FP_NONE && fp_call_tree_get_function (get_tree (view), node) != NULL
            ? fp_call_tree_get_statistic (get_tree (view), node, FP_CALL_DURATION)
            : NULL;

  return durations != NULL && durations->max > 0 ? &durations->max_call : NULL;
}

static void
show_path (FpFlameView *view, FpCall call)
{
  gtk_widget_activate_action (GTK_WIDGET (view), "win.critical-path", "(uxx)", call.thread,
                              call.range.from, call.range.to);
}

static void
show_thread (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  show_path (view, (FpCall){ FP_RANGE_ALL, find_thread (view) });
}

static void
show_longest_call (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  const FpCall *call = find_longest_call (view);

  if (call != NULL)
    show_path (view, *call);
}

static void
on_selection_changed (FpFlameView *view, GParamSpec *pspec, GActionMap *actions)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, "thread")),
                               find_thread (view) != FP_NONE);
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (actions, "longest-call")),
      find_longest_call (view) != NULL);
}

void
fp_path_menu_attach (FpFlameView *view)
{
  static const GActionEntry entries[]
      = { { "thread", show_thread }, { "longest-call", show_longest_call } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) section = g_menu_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), view);
  gtk_widget_insert_action_group (GTK_WIDGET (view), "path", G_ACTION_GROUP (actions));
  g_signal_connect_object (view, "notify::selected-node", G_CALLBACK (on_selection_changed),
                           actions, G_CONNECT_DEFAULT);
  g_menu_append (section, _ ("Critical _Path of This Thread"), "path.thread");
  g_menu_append (section, _ ("Critical Path of Longest Call"), "path.longest-call");
  fp_flame_view_add_menu_section (view, G_MENU_MODEL (section));
}
