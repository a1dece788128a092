#include "config.h"

#include "app/pages/flame/fp-call-links.h"

#include <glib/gi18n.h>

typedef enum
{
  LONGEST,
  SHORTEST,
  PATH_OF_THREAD,
  PATH_OF_LONGEST,
  N_LINKS
} Link;

static const struct
{
  const char *name;
  const char *label;
} links[N_LINKS] = {
  [LONGEST] = { "longest", N_ ("Go to _Longest Call") },
  [SHORTEST] = { "shortest", N_ ("Go to Shor_test Call") },
  [PATH_OF_THREAD] = { "path-of-thread", N_ ("Critical _Path of This Thread") },
  [PATH_OF_LONGEST] = { "path-of-longest", N_ ("Critical Path of Longest Call") },
};

static FpThreadId
find_thread (const FpCallTree *tree, FpNodeId id)
{
  const FpNode *nodes = fp_call_tree_get_nodes (tree);

  while (id != FP_NONE && nodes[id].kind != FP_NODE_THREAD)
    id = nodes[id].parent;
  return id != FP_NONE ? nodes[id].id : FP_NONE;
}

/* Where the link leads from the selected frame. Its thread is FP_NONE for nowhere. */
static FpCall
find_target (FpFlameView *view, Link link)
{
  const FpCall nowhere = { .thread = FP_NONE };
  const FpNodeId node = fp_flame_view_get_selected_node (view);

  if (node == FP_NONE)
    return nowhere;

  const FpCallTree *tree = fp_flame_layout_get_tree (fp_flame_view_get_layout (view));
  const FpStatistic *durations = fp_call_tree_get_function (tree, node) != NULL
                                     ? fp_call_tree_get_statistic (tree, node, FP_CALL_DURATION)
                                     : NULL;
  if (link >= PATH_OF_THREAD && !fp_call_tree_get_recording (tree)->has_states)
    return nowhere;
  if (link == PATH_OF_THREAD)
    return (FpCall){ FP_RANGE_ALL, find_thread (tree, node) };
  if (durations == NULL || (link == PATH_OF_LONGEST && durations->max == 0))
    return nowhere;
  return link == SHORTEST ? durations->min_call : durations->max_call;
}

static Link
get_link (GSimpleAction *action)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (action), "link"));
}

static void
follow (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  const FpCall target = find_target (view, get_link (action));

  gtk_widget_activate_action (
      view, get_link (action) >= PATH_OF_THREAD ? "win.critical-path" : "win.show-call", "(uxx)",
      target.thread, target.range.from, target.range.to);
}

static void
on_selected (FpFlameView *view, GParamSpec *pspec, GSimpleAction *action)
{
  g_simple_action_set_enabled (action, find_target (view, get_link (action)).thread != FP_NONE);
}

void
fp_call_links_attach (FpFlameView *view)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GMenu) calls = g_menu_new ();
  g_autoptr (GMenu) paths = g_menu_new ();

  for (Link link = 0; link < N_LINKS; link++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (links[link].name, NULL);
      g_autofree char *name = g_strconcat ("call.", links[link].name, NULL);
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (links[link].label), name);

      g_object_set_data (G_OBJECT (action), "link", GUINT_TO_POINTER (link));
      g_signal_connect (action, "activate", G_CALLBACK (follow), view);
      g_signal_connect_object (view, "notify::selected-node", G_CALLBACK (on_selected), action, 0);
      on_selected (view, NULL, action);
      g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
      if (link < PATH_OF_THREAD)
        g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
      g_menu_append_item (link < PATH_OF_THREAD ? calls : paths, item);
    }
  gtk_widget_insert_action_group (GTK_WIDGET (view), "call", G_ACTION_GROUP (group));
  fp_flame_view_add_menu_section (view, G_MENU_MODEL (calls));
  fp_flame_view_add_menu_section (view, G_MENU_MODEL (paths));
}
