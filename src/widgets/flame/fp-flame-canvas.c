#include "config.h"

#include "widgets/flame/fp-flame-canvas.h"

#include "paint/flame/fp-flame-paint.h"
#include "widgets/flame/fp-flame-canvas-private.h"
#include "widgets/flame/fp-flame-tooltip.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define ANIMATION_MS 260

struct _FpFlameCanvas
{
  FpCanvas parent_instance;

  FpFlameNavigator *navigator;
  FpFlameScene scene;
  FpLabelCache *labels;

  AdwAnimation *animation;
  FpFlameExtent from_extent;
  int from_scroll;
  int to_scroll;

  FpNodeId hovered;
  GtkWidget *tooltip;
  FpNodeId tooltip_node;
};

G_DEFINE_FINAL_TYPE (FpFlameCanvas, fp_flame_canvas, FP_TYPE_CANVAS)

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
  const graphene_point_t *pointer = fp_canvas_get_pointer (FP_CANVAS (self));
  const FpNodeId hovered
      = pointer != NULL ? fp_flame_canvas_pick (self, pointer->x, pointer->y) : FP_NONE;

  if (hovered != self->hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = hovered;
}

static void
invalidate (FpFlameCanvas *self)
{
  update_hover (self);
  fp_canvas_invalidate (FP_CANVAS (self));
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
  /* There is no horizontal one: no scrollbar can resolve 64 bits. */
  fp_canvas_configure (FP_CANVAS (self), GTK_ORIENTATION_VERTICAL,
                       scene->style.root_on_top ? scene->scroll : limit - scene->scroll,
                       scene->row_height, scene->height, limit + scene->height);
  invalidate (self);
}

static void
fp_flame_canvas_scroll (FpCanvas *canvas, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (canvas);
  const double value = gtk_adjustment_get_value (adjustment);
  const double limit
      = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);

  if (orientation != GTK_ORIENTATION_VERTICAL)
    return;
  self->scene.scroll = (int)MAX (self->scene.style.root_on_top ? value : limit - value, 0);
  self->from_scroll = self->to_scroll = self->scene.scroll;
  update_hover (self);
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
  fp_canvas_hide_menu (FP_CANVAS (self));
  move_to (self, is_zoomed ? find_scroll_for_zoom (self) : self->scene.scroll, FALSE);
}

static void
on_selected (FpFlameCanvas *self)
{
  const FpNodeId node = fp_flame_navigator_get_selected (self->navigator);
  g_autofree char *summary = node != FP_NONE ? fp_flame_summarize (self->scene.layout, node) : NULL;

  fp_canvas_tell (FP_CANVAS (self), summary != NULL ? summary : "");
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
update_row_height (FpFlameCanvas *self)
{
  self->scene.row_height = fp_flame_get_row_height (self->labels)
                           + (self->scene.style.shows_states ? FP_FLAME_STATE_ROW : 0);
}

static void
fp_flame_canvas_set_style (FpCanvas *canvas, const FpPalette *palette, FpLabelCache *labels)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (canvas);

  self->scene.style.palette = palette;
  self->labels = labels;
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

static cairo_surface_t *
fp_flame_canvas_render (FpCanvas *canvas, int scale)
{
  const FpFlameCanvas *self = FP_FLAME_CANVAS (canvas);

  return self->scene.layout != NULL ? fp_flame_render (&self->scene, self->labels, scale) : NULL;
}

static gboolean
fp_flame_canvas_overlay (FpCanvas *canvas, GtkSnapshot *snapshot)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (canvas);
  const FpPalette *palette = self->scene.style.palette;
  const gboolean has_focus = gtk_widget_is_focus (GTK_WIDGET (self));

  if (self->scene.layout == NULL)
    {
      if (fp_flame_navigator_get_layout (self->navigator) != NULL)
        draw_empty_notice (self, snapshot,
                           &GRAPHENE_RECT_INIT (0, 0, self->scene.width, self->scene.height));
      return FALSE;
    }
  outline_node (self, snapshot, self->hovered, 1, palette->text, 0.75f);
  return outline_node (self, snapshot, fp_flame_navigator_get_selected (self->navigator),
                       has_focus ? 3 : 2, has_focus ? palette->accent : palette->text, 1);
}

static void
fp_flame_canvas_resize (FpCanvas *canvas, int width, int height)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (canvas);
  const gboolean is_first = self->scene.width == 0;

  self->scene.width = width;
  self->scene.height = height;

  scroll_to (self, is_first ? find_scroll_for_zoom (self) : self->scene.scroll);
}

static gboolean
fp_flame_canvas_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (widget);
  const FpNodeId node
      = by_keyboard ? fp_flame_navigator_get_selected (self->navigator) : self->hovered;

  if (node == FP_NONE || fp_canvas_shows_menu (FP_CANVAS (self)))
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
fp_flame_canvas_dispose (GObject *object)
{
  FpFlameCanvas *self = FP_FLAME_CANVAS (object);

  g_clear_object (&self->animation);
  g_clear_object (&self->tooltip);
  g_clear_object (&self->navigator);
  G_OBJECT_CLASS (fp_flame_canvas_parent_class)->dispose (object);
}

static void
fp_flame_canvas_class_init (FpFlameCanvasClass *klass)
{
  FpCanvasClass *canvas_class = FP_CANVAS_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_flame_canvas_dispose;
  widget_class->query_tooltip = fp_flame_canvas_query_tooltip;
  canvas_class->set_style = fp_flame_canvas_set_style;
  canvas_class->resize = fp_flame_canvas_resize;
  canvas_class->scroll = fp_flame_canvas_scroll;
  canvas_class->render = fp_flame_canvas_render;
  canvas_class->overlay = fp_flame_canvas_overlay;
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
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Flame graph"), -1);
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

  fp_canvas_set_menu (FP_CANVAS (self), menu);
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
  fp_canvas_set_pointer (FP_CANVAS (self), pointer);
  update_hover (self);
}

double
fp_flame_canvas_get_anchor (FpFlameCanvas *self)
{
  const graphene_point_t *pointer = fp_canvas_get_pointer (FP_CANVAS (self));

  return pointer != NULL ? CLAMP (pointer->x / MAX (self->scene.width, 1), 0, 1) : 0.5;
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
  fp_canvas_show_menu (FP_CANVAS (self), &box);
}
