#include "config.h"

#include "widgets/fp-flame-canvas.h"

#include "paint/fp-flame-paint.h"
#include "widgets/fp-drawing.h"
#include "widgets/fp-flame-input.h"
#include "widgets/fp-flame-tooltip.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define ANIMATION_MS 260

struct _FpFlameCanvas
{
  GtkWidget parent_instance;

  FpFlameNavigator *navigator;
  FpFlameScene scene;
  FpLabelCache *labels;
  guint font_serial;
  GdkTexture *picture; /* of the scene, without hover and selection; NULL when out of date */

  GtkAdjustment *hadjustment; /* unused: no scrollbar can resolve 64 bits */
  GtkAdjustment *vadjustment;
  gboolean is_configuring;

  AdwAnimation *animation;
  FpFlameExtent from_extent;
  int from_scroll;
  int to_scroll;

  gboolean has_pointer;
  graphene_point_t pointer;
  FpNodeId hovered;
  GtkWidget *tooltip;
  FpNodeId tooltip_node;
  GtkWidget *menu;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (FpFlameCanvas,
                               fp_flame_canvas,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static gboolean
is_animating (FpFlameCanvas *self)
{
  return adw_animation_get_state (self->animation) == ADW_ANIMATION_PLAYING;
}

static int
get_max_scroll (FpFlameCanvas *self, const FpFlameExtent *extent)
{
  FpFlameScene scene = self->scene;

  if (scene.layout == NULL || scene.width == 0)
    return 0;
  scene.extent = *extent;

  const int height = (int)fp_flame_scene_count_rows (&scene) * scene.row_height;
  return MAX (height - scene.height, 0);
}

static void
update_hover (FpFlameCanvas *self)
{
  const FpNodeId hovered
      = self->has_pointer ? fp_flame_canvas_pick (self, self->pointer.x, self->pointer.y) : FP_NONE;

  if (hovered != self->hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = hovered;
}

static void
invalidate (FpFlameCanvas *self)
{
  g_clear_object (&self->picture);
  update_hover (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The scrollbar covers only the rows that the zoom leaves in view. */
static void
scroll_to (FpFlameCanvas *self, int scroll)
{
  FpFlameScene *scene = &self->scene;
  int limit = get_max_scroll (self, &scene->extent);

  if (is_animating (self))
    limit = MAX (limit, scroll);
  scene->scroll = CLAMP (scroll, 0, limit);
  if (self->vadjustment != NULL)
    {
      self->is_configuring = TRUE;
      gtk_adjustment_configure (
          self->vadjustment, scene->style.root_on_top ? scene->scroll : limit - scene->scroll, 0,
          limit + scene->height, scene->row_height, scene->height * 0.9, scene->height);
      self->is_configuring = FALSE;
    }
  invalidate (self);
}

static void
on_scrolled (FpFlameCanvas *self, GtkAdjustment *adjustment)
{
  const double value = gtk_adjustment_get_value (adjustment);
  const double limit
      = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);

  if (self->is_configuring)
    return;
  self->scene.scroll = (int)MAX (self->scene.style.root_on_top ? value : limit - value, 0);
  self->from_scroll = self->to_scroll = self->scene.scroll;
  invalidate (self);
}

static void
on_animation_frame (double progress, gpointer user_data)
{
  FpFlameCanvas *self = user_data;

  self->scene.extent = fp_flame_extent_interpolate (
      &self->from_extent, fp_flame_navigator_get_extent (self->navigator), progress);
  scroll_to (self,
             self->from_scroll + (int)round (progress * (self->to_scroll - self->from_scroll)));
}

/* The least scrolling that shows the node's row with `room` pixels beyond it. */
static int
find_scroll (FpFlameCanvas *self, FpNodeId node, int room)
{
  const FpFlameScene *scene = &self->scene;

  if (scene->layout == NULL)
    return 0;

  const FpNode *nodes = fp_call_tree_get_nodes (fp_flame_layout_get_tree (scene->layout));
  const int top = (int)nodes[node].depth * scene->row_height;
  const int scroll = MIN (MAX (scene->scroll, top + scene->row_height + room - scene->height), top);
  const int limit = get_max_scroll (self, fp_flame_navigator_get_extent (self->navigator));
  return MIN (scroll, limit);
}

static int
find_scroll_for_zoom (FpFlameCanvas *self)
{
  return find_scroll (self, fp_flame_navigator_get_zoom_root (self->navigator),
                      self->scene.height / 2);
}

static void
move_to (FpFlameCanvas *self, int scroll, gboolean animate)
{
  self->from_extent = self->scene.extent;
  self->from_scroll = self->scene.scroll;
  self->to_scroll = scroll;
  adw_animation_reset (self->animation);
  if (animate)
    adw_animation_play (self->animation);
  else
    on_animation_frame (1, self);
}

static void
on_moved (FpFlameCanvas *self, FpFlameMove move)
{
  const int limit = get_max_scroll (self, fp_flame_navigator_get_extent (self->navigator));

  move_to (self,
           move == FP_FLAME_MOVE_JUMP ? find_scroll_for_zoom (self)
                                      : MIN (self->scene.scroll, limit),
           move != FP_FLAME_MOVE_DIRECT);
}

static void
on_reveal (FpFlameCanvas *self)
{
  move_to (self, find_scroll (self, fp_flame_navigator_get_selected (self->navigator), 0),
           is_animating (self));
}

static void
on_layout_changed (FpFlameCanvas *self)
{
  const gboolean is_zoomed = fp_flame_navigator_get_zoom_root (self->navigator) != FP_ROOT_NODE;

  self->scene.layout = fp_flame_navigator_is_empty (self->navigator)
                           ? NULL
                           : fp_flame_navigator_get_layout (self->navigator);
  self->scene.search = NULL;
  self->scene.extent = *fp_flame_navigator_get_extent (self->navigator);
  g_clear_object (&self->tooltip);
  gtk_popover_popdown (GTK_POPOVER (self->menu));
  move_to (self, is_zoomed ? find_scroll_for_zoom (self) : self->scene.scroll, FALSE);
}

static void
on_selected (FpFlameCanvas *self)
{
  const FpNodeId node = fp_flame_navigator_get_selected (self->navigator);
  g_autofree char *summary = node != FP_NONE ? fp_flame_summarize (self->scene.layout, node) : NULL;

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  summary != NULL ? summary : "", -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_theme_changed (FpFlameCanvas *self)
{
  self->scene.style.palette
      = fp_palette_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  invalidate (self);
}

static void
update_row_height (FpFlameCanvas *self)
{
  self->scene.row_height = fp_flame_get_row_height (self->labels)
                           + (self->scene.style.shows_states ? FP_FLAME_STATE_ROW : 0);
}

static void
update_font (FpFlameCanvas *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));

  if (self->labels != NULL && self->font_serial == pango_context_get_serial (context))
    return;
  g_clear_pointer (&self->labels, fp_label_cache_free);
  g_clear_object (&self->picture);
  self->labels = fp_label_cache_new (context);
  self->font_serial = pango_context_get_serial (context);
  update_row_height (self);
}

/* The outline lies over the gaps around the frame, so that it shows on the thinnest. */
static gboolean
outline_node (FpFlameCanvas *self,
              GtkSnapshot *snapshot,
              FpNodeId node,
              float thickness,
              FpColor color,
              float alpha)
{
  cairo_rectangle_int_t box;

  if (!fp_flame_scene_get_bounds (&self->scene, node, &box))
    return FALSE;

  const int right = MIN (box.x + box.width + FP_FLAME_GAP, self->scene.width);
  box.x = MAX (box.x - FP_FLAME_GAP, 0);
  box.width = MAX (right - box.x, 2 * (int)thickness);
  box.y -= FP_FLAME_GAP;
  box.height += 2 * FP_FLAME_GAP;
  fp_snapshot_append_outline (snapshot, &box, FP_FLAME_CORNER_RADIUS + FP_FLAME_GAP, thickness,
                              color, alpha);
  return TRUE;
}

static void
draw_empty_notice (FpFlameCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *area)
{
  const char *text = _ ("Nothing to show");
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, area);

  fp_set_source_color (cr, self->scene.style.palette->dim_text, 1);
  fp_label_cache_draw (self->labels, cr, text,
                       (area->size.width - fp_label_cache_measure (self->labels, text)) / 2,
                       area->size.height / 2, area->size.width);
  cairo_destroy (cr);
}

static void
fp_flame_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (widget);
  const FpFlameScene *scene = &self->scene;
  const FpPalette *palette = scene->style.palette;
  const graphene_rect_t area = GRAPHENE_RECT_INIT (0, 0, scene->width, scene->height);
  gboolean shows_selection = FALSE;

  if (scene->width == 0 || scene->height == 0
      || fp_flame_navigator_get_layout (self->navigator) == NULL)
    return;
  update_font (self);
  if (scene->layout == NULL)
    draw_empty_notice (self, snapshot, &area);
  else
    {
      if (self->picture == NULL)
        self->picture = fp_texture_new_take_image (
            fp_flame_render (scene, self->labels, gtk_widget_get_scale_factor (widget)));
      gtk_snapshot_append_texture (snapshot, self->picture, &area);
      outline_node (self, snapshot, self->hovered, 1, palette->text, 0.75f);
      shows_selection
          = outline_node (self, snapshot, fp_flame_navigator_get_selected (self->navigator), 2,
                          gtk_widget_is_focus (widget) ? palette->accent : palette->text, 1);
    }
  if (!shows_selection && gtk_widget_has_visible_focus (widget))
    fp_snapshot_append_outline (snapshot,
                                &(cairo_rectangle_int_t){ 0, 0, scene->width, scene->height },
                                FP_FLAME_CORNER_RADIUS, 2, palette->accent, 0.5f);
}

static void
fp_flame_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (widget);
  const gboolean is_first = self->scene.width == 0;

  self->scene.width = width;
  self->scene.height = height;
  update_font (self);
  scroll_to (self, is_first ? find_scroll_for_zoom (self) : self->scene.scroll);
  gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
fp_flame_canvas_state_flags_changed (GtkWidget *widget, GtkStateFlags previous)
{
  gtk_widget_queue_draw (widget);
  GTK_WIDGET_CLASS (fp_flame_canvas_parent_class)->state_flags_changed (widget, previous);
}

static gboolean
fp_flame_canvas_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (widget);
  const FpNodeId node
      = by_keyboard ? fp_flame_navigator_get_selected (self->navigator) : self->hovered;

  if (node == FP_NONE || gtk_widget_get_visible (self->menu))
    return FALSE;
  if (self->tooltip == NULL || self->tooltip_node != node)
    {
      g_clear_object (&self->tooltip);
      self->tooltip = g_object_ref_sink (fp_flame_tooltip_new (self->scene.layout, node));
      self->tooltip_node = node;
    }
  gtk_tooltip_set_custom (tooltip, self->tooltip);
  return TRUE;
}

static void
set_vadjustment (FpFlameCanvas *self, GtkAdjustment *adjustment)
{
  if (self->vadjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->vadjustment, self);
  g_set_object (&self->vadjustment, adjustment);
  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (on_scrolled), self);
}

static void
fp_flame_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (object);

  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT)
    set_vadjustment (self, g_value_get_object (value));
}

static void
fp_flame_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_HADJUSTMENT ? self->hadjustment : self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
fp_flame_canvas_dispose (GObject *object)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (object);

  set_vadjustment (self, NULL);
  g_clear_object (&self->hadjustment);
  g_clear_object (&self->animation);
  g_clear_object (&self->picture);
  g_clear_object (&self->tooltip);
  g_clear_object (&self->navigator);
  g_clear_pointer (&self->labels, fp_label_cache_free);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (fp_flame_canvas_parent_class)->dispose (object);
}

static void
fp_flame_canvas_class_init (FpFlameCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = fp_flame_canvas_set_property;
  object_class->get_property = fp_flame_canvas_get_property;
  object_class->dispose = fp_flame_canvas_dispose;
  widget_class->snapshot = fp_flame_canvas_snapshot;
  widget_class->size_allocate = fp_flame_canvas_size_allocate;
  widget_class->state_flags_changed = fp_flame_canvas_state_flags_changed;
  widget_class->query_tooltip = fp_flame_canvas_query_tooltip;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "flamecanvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fp_flame_canvas_init (FpFlameCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->hovered = FP_NONE;
  self->scene.style.root_on_top = TRUE;
  self->animation = adw_timed_animation_new (
      widget, 0, 1, ANIMATION_MS,
      adw_callback_animation_target_new (on_animation_frame, self, NULL));
  update_font (self);
  on_theme_changed (self);

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Flame graph"), -1);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (invalidate), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (on_theme_changed), self, G_CONNECT_SWAPPED);
}

FpFlameCanvas *
fp_flame_canvas_new (FpFlameNavigator *navigator, GMenuModel *menu)
{
  FpFlameCanvas *self = g_object_new (FP_TYPE_FLAME_CANVAS, NULL);

  self->navigator = g_object_ref (navigator);
  g_signal_connect_object (navigator, "layout-changed", G_CALLBACK (on_layout_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (navigator, "moved", G_CALLBACK (on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (navigator, "selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (navigator, "reveal", G_CALLBACK (on_reveal), self, G_CONNECT_SWAPPED);

  self->menu = gtk_popover_menu_new_from_model (menu);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
  /* At the side it can slide up to fit the screen, where below it would have to scroll. */
  gtk_popover_set_position (GTK_POPOVER (self->menu), GTK_POS_RIGHT);
  gtk_widget_set_valign (self->menu, GTK_ALIGN_START);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  fp_flame_input_attach (self);
  return self;
}

FpFlameNavigator *
fp_flame_canvas_get_navigator (FpFlameCanvas *self)
{
  return self->navigator;
}

const FpFlameScene *
fp_flame_canvas_get_scene (FpFlameCanvas *self)
{
  return &self->scene;
}

void
fp_flame_canvas_set_color_mode (FpFlameCanvas *self, FpColorMode mode)
{
  self->scene.style.color_mode = mode;
  invalidate (self);
}

void
fp_flame_canvas_set_root_on_top (FpFlameCanvas *self, gboolean root_on_top)
{
  self->scene.style.root_on_top = root_on_top;
  scroll_to (self, self->scene.scroll);
}

void
fp_flame_canvas_set_shows_states (FpFlameCanvas *self, gboolean shows_states)
{
  self->scene.style.shows_states = shows_states;
  update_row_height (self);
  scroll_to (self, self->scene.scroll);
}

void
fp_flame_canvas_set_search (FpFlameCanvas *self, const FpFlameSearch *search)
{
  self->scene.search = search;
  invalidate (self);
}

FpNodeId
fp_flame_canvas_pick (FpFlameCanvas *self, double x, double y)
{
  return self->scene.layout != NULL ? fp_flame_scene_pick (&self->scene, x, y) : FP_NONE;
}

void
fp_flame_canvas_set_pointer (FpFlameCanvas *self, const graphene_point_t *pointer)
{
  self->has_pointer = pointer != NULL;
  if (pointer != NULL)
    self->pointer = *pointer;
  update_hover (self);
}

double
fp_flame_canvas_get_anchor (FpFlameCanvas *self)
{
  return self->has_pointer ? CLAMP (self->pointer.x / MAX (self->scene.width, 1), 0, 1) : 0.5;
}

void
fp_flame_canvas_drag_rows (FpFlameCanvas *self, int distance)
{
  move_to (self, self->scene.scroll + (self->scene.style.root_on_top ? -distance : distance),
           FALSE);
}

void
fp_flame_canvas_show_menu (FpFlameCanvas *self, const GdkRectangle *at)
{
  GdkRectangle box;

  if (is_animating (self))
    adw_animation_skip (self->animation);
  if (at != NULL)
    box = *at;
  else if (self->scene.layout == NULL
           || !fp_flame_scene_get_bounds (&self->scene,
                                          fp_flame_navigator_get_selected (self->navigator), &box))
    box = (GdkRectangle){ 0, 0, 1, 1 };
  box.width = 1;
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &box);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}
