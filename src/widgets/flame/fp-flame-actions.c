#include "config.h"

#include "widgets/flame/fp-flame-view-private.h"

#include <glib/gi18n-lib.h>

#define KEY_ZOOM 2.0

static const FpCallTree *
get_tree (FpFlameView *self)
{
  return fp_flame_layout_get_tree (fp_flame_view_get_layout (self));
}

void
fp_flame_actions_update (FpFlameView *self)
{
  const FpNodeId node = fp_flame_view_get_selected_node (self);
  const gboolean has_node = node != FP_NONE;
  const FpFunction *function
      = has_node && self->can_reshape ? fp_call_tree_get_function (get_tree (self), node) : NULL;
  const gboolean has_matches
      = self->search != NULL && fp_flame_search_get_n_matches (self->search) > 0;
  const gboolean is_zoomed = fp_flame_navigator_is_zoomed (self->navigator);
  const struct
  {
    const char *name;
    gboolean enabled;
  } actions[] = {
    { "flame.back", fp_flame_navigator_can_go_back (self->navigator) },
    { "flame.forward", fp_flame_navigator_can_go_forward (self->navigator) },
    { "flame.reset", is_zoomed },
    { "flame.escape", is_zoomed || has_node },
    { "flame.zoom-to-selection", has_node },
    { "flame.copy-name", has_node },
    { "flame.copy-stack", has_node },
    { "flame.next-match", has_matches },
    { "flame.previous-match", has_matches },
    { "flame.focus-function", function != NULL },
    { "flame.hide-function", function != NULL },
    { "flame.hide-binary", function != NULL && *function->binary != '\0' },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i].name, actions[i].enabled);
}

static void
act_on_history (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);

  if (g_str_equal (name, "flame.back"))
    fp_flame_navigator_go_back (self->navigator);
  else
    fp_flame_navigator_go_forward (self->navigator);
}

/* Once zoomed out, Escape goes on to drop the selection. */
static void
act_reset (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);

  if (fp_flame_navigator_is_zoomed (self->navigator))
    fp_flame_view_zoom_to (self, FP_ROOT_NODE);
  else
    fp_flame_navigator_select (self->navigator, FP_NONE);
}

static void
act_zoom_to (GtkWidget *widget, const char *name, GVariant *node)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);

  gtk_widget_grab_focus (widget);
  fp_flame_view_zoom_to (self, node != NULL ? g_variant_get_uint32 (node)
                                            : fp_flame_view_get_selected_node (self));
}

/* About the selection, if it is in view. */
static void
act_zoom (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);
  graphene_rect_t bounds;
  double anchor = 0.5;

  if (fp_flame_view_get_node_bounds (self, fp_flame_view_get_selected_node (self), &bounds))
    {
      const FpFlameExtent *extent = fp_flame_navigator_get_extent (self->navigator);
      const FpFlameFrame *frame = fp_flame_layout_get_frame (
          fp_flame_view_get_layout (self), fp_flame_view_get_selected_node (self));
      const double left = fp_flame_extent_get_fraction (extent, frame->start);
      const double right = fp_flame_extent_get_fraction (extent, frame->start + frame->width);
      anchor = (CLAMP (left, 0, 1) + CLAMP (right, 0, 1)) / 2;
    }
  fp_flame_navigator_zoom (self->navigator,
                           g_str_equal (name, "flame.zoom-in") ? KEY_ZOOM : 1 / KEY_ZOOM, anchor,
                           FP_FLAME_MOVE_GLIDE);
}

static void
act_on_match (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);
  const guint32 last = fp_flame_search_get_n_matches (self->search) - 1;

  if (g_str_equal (name, "flame.next-match"))
    self->current_match = self->current_match >= last ? 0 : self->current_match + 1;
  else
    self->current_match = MIN (self->current_match - 1, last);
  fp_flame_bar_show_search (self->bar, self->search, self->current_match);
  fp_flame_navigator_reveal (self->navigator,
                             fp_flame_search_get_match (self->search, self->current_match));
}

static void
act_copy (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);
  const FpNodeId node = fp_flame_view_get_selected_node (self);
  g_autofree char *text = g_str_equal (name, "flame.copy-stack")
                              ? fp_call_tree_format_stack (get_tree (self), node, "\n")
                              : g_strdup (fp_call_tree_get_name (get_tree (self), node));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
}

/* Each of these actions has a signal of the same name. */
static void
act_on_function (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);
  const FpNodeId node = fp_flame_view_get_selected_node (self);
  const char *signal = name + strlen ("flame.");

  if (g_str_equal (signal, "hide-binary"))
    g_signal_emit_by_name (self, signal, fp_call_tree_get_function (get_tree (self), node)->binary);
  else
    g_signal_emit_by_name (self, signal, fp_call_tree_get_nodes (get_tree (self))[node].id);
}

static void
act_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  FpFlameView *self = FP_FLAME_VIEW (widget);
  const FpNodeId node = fp_flame_view_get_selected_node (self);

  fp_flame_navigator_reveal (
      self->navigator, node != FP_NONE ? node : fp_flame_navigator_get_zoom_root (self->navigator));
  fp_flame_canvas_show_menu (self->canvas, NULL);
}

GMenu *
fp_flame_actions_create_menu (void)
{
  const struct
  {
    const char *label;
    const char *action;
    const char *key;
  } sections[][3] = {
    { { _ ("_Zoom to Frame"), "flame.zoom-to-selection", "Return" },
      { _ ("_Reset Zoom"), "flame.reset", "Escape" } },
    { { _ ("Copy _Name"), "flame.copy-name", "<Control>c" },
      { _ ("Copy _Stack"), "flame.copy-stack", "<Control><Shift>c" } },
    { { _ ("_Focus on Function"), "flame.focus-function" },
      { _ ("_Hide Function"), "flame.hide-function" },
      { _ ("Hide _Binary"), "flame.hide-binary" } },
  };
  GMenu *menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      g_autoptr (GMenu) section = g_menu_new ();
      for (gsize j = 0; j < G_N_ELEMENTS (sections[i]) && sections[i][j].label != NULL; j++)
        {
          g_autoptr (GMenuItem) item
              = g_menu_item_new (sections[i][j].label, sections[i][j].action);
          if (sections[i][j].key != NULL)
            g_menu_item_set_attribute (item, "accel", "s", sections[i][j].key);
          else
            g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
          g_menu_append_item (section, item);
        }
      g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
    }
  return menu;
}

void
fp_flame_actions_install (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    const char *parameter;
  } actions[] = {
    { "flame.back", act_on_history },
    { "flame.forward", act_on_history },
    { "flame.reset", act_reset },
    { "flame.escape", act_reset },
    { "flame.zoom-to", act_zoom_to, "u" },
    { "flame.zoom-to-selection", act_zoom_to },
    { "flame.zoom-in", act_zoom },
    { "flame.zoom-out", act_zoom },
    { "flame.next-match", act_on_match },
    { "flame.previous-match", act_on_match },
    { "flame.copy-name", act_copy },
    { "flame.copy-stack", act_copy },
    { "flame.focus-function", act_on_function },
    { "flame.hide-function", act_on_function },
    { "flame.hide-binary", act_on_function },
    { "flame.menu", act_menu },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter,
                                     actions[i].activate);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "flame.escape", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, GDK_ALT_MASK, "flame.back",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Right, GDK_ALT_MASK, "flame.forward",
                                       NULL);
}
