#include "widgets/fp-canvas.h"

typedef struct
{
  GdkTexture *picture;           /* NULL when out of date */
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  gboolean is_configuring;
  gboolean has_pointer;
  graphene_point_t pointer;
  GtkWidget *menu;
} FpCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (FpCanvas,
                                  fp_canvas,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (FpCanvas)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static FpCanvasPrivate *
get_private (gpointer self)
{
  return fp_canvas_get_instance_private (self);
}

void
fp_canvas_invalidate (FpCanvas *self)
{
  g_clear_object (&get_private (self)->picture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
restyle (FpCanvas *self)
{
  FP_CANVAS_GET_CLASS (self)->set_style (self, fp_theme_get_palette (),
                                         fp_theme_get_labels (GTK_WIDGET (self), NULL));
  fp_canvas_invalidate (self);
}

static void
follow_font (FpCanvas *self)
{
  gboolean is_new;

  fp_theme_get_labels (GTK_WIDGET (self), &is_new);
  if (is_new)
    restyle (self);
}

void
fp_canvas_configure (FpCanvas *self,
                     GtkOrientation orientation,
                     double value,
                     double step,
                     double page,
                     double upper)
{
  FpCanvasPrivate *priv = get_private (self);

  if (priv->adjustments[orientation] == NULL)
    return;
  priv->is_configuring = TRUE;
  gtk_adjustment_configure (priv->adjustments[orientation], value, 0, MAX (upper, page), step,
                            page * 0.9, page);
  priv->is_configuring = FALSE;
}

static void
on_scrolled (FpCanvas *self, GtkAdjustment *adjustment)
{
  const FpCanvasPrivate *priv = get_private (self);
  const gboolean is_vertical = adjustment == priv->adjustments[GTK_ORIENTATION_VERTICAL];

  if (priv->is_configuring)
    return;
  FP_CANVAS_GET_CLASS (self)->scroll (
      self, is_vertical ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, adjustment);
  fp_canvas_invalidate (self);
}

static void
set_adjustment (FpCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment **kept = &get_private (self)->adjustments[orientation];

  if (*kept != NULL)
    g_signal_handlers_disconnect_by_data (*kept, self);
  g_set_object (kept, adjustment);
  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (on_scrolled), self);
}

void
fp_canvas_set_pointer (FpCanvas *self, const graphene_point_t *pointer)
{
  FpCanvasPrivate *priv = get_private (self);

  priv->has_pointer = pointer != NULL;
  if (pointer != NULL)
    priv->pointer = *pointer;
}

const graphene_point_t *
fp_canvas_get_pointer (FpCanvas *self)
{
  return get_private (self)->has_pointer ? &get_private (self)->pointer : NULL;
}

void
fp_canvas_tell (FpCanvas *self, const char *selection)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  selection, -1);
}

void
fp_canvas_set_menu (FpCanvas *self, GMenuModel *menu)
{
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (get_private (self)->menu), menu);
}

void
fp_canvas_show_menu (FpCanvas *self, const GdkRectangle *at)
{
  GtkPopover *menu = GTK_POPOVER (get_private (self)->menu);

  gtk_popover_set_pointing_to (menu, &(GdkRectangle){ at->x, at->y, 1, at->height });
  gtk_popover_popup (menu);
}

void
fp_canvas_hide_menu (FpCanvas *self)
{
  gtk_popover_popdown (GTK_POPOVER (get_private (self)->menu));
}

gboolean
fp_canvas_shows_menu (FpCanvas *self)
{
  return gtk_widget_get_visible (get_private (self)->menu);
}

void
fp_snapshot_append_outline (GtkSnapshot *snapshot,
                            const cairo_rectangle_int_t *box,
                            float radius,
                            float thickness,
                            FpColor color,
                            float alpha)
{
  const GdkRGBA rgba
      = { (color >> 16) / 255.f, ((color >> 8) & 0xff) / 255.f, (color & 0xff) / 255.f, alpha };
  const graphene_rect_t bounds = GRAPHENE_RECT_INIT (box->x, box->y, box->width, box->height);
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &bounds, MIN (radius, box->width / 2.f));
  gtk_snapshot_append_border (snapshot, &outline,
                              (float[]){ thickness, thickness, thickness, thickness },
                              (GdkRGBA[]){ rgba, rgba, rgba, rgba });
}

/* Does not copy the pixels. */
static GdkTexture *
take_image (cairo_surface_t *image)
{
  const int height = cairo_image_surface_get_height (image);
  const gsize stride = cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) bytes
      = g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * height,
                                    (GDestroyNotify)cairo_surface_destroy, image);

  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT,
                                 bytes, stride);
}

static void
fp_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FpCanvas *self = FP_CANVAS (widget);
  FpCanvasPrivate *priv = get_private (self);
  const cairo_rectangle_int_t area
      = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };

  if (area.width == 0 || area.height == 0)
    return;
  follow_font (self);
  if (priv->picture == NULL)
    {
      cairo_surface_t *image
          = FP_CANVAS_GET_CLASS (self)->render (self, gtk_widget_get_scale_factor (widget));

      priv->picture = image != NULL ? take_image (image) : NULL;
    }
  if (priv->picture != NULL)
    gtk_snapshot_append_texture (snapshot, priv->picture,
                                 &GRAPHENE_RECT_INIT (0, 0, area.width, area.height));
  if (!FP_CANVAS_GET_CLASS (self)->overlay (self, snapshot)
      && gtk_widget_has_visible_focus (widget))
    fp_snapshot_append_outline (snapshot, &area, 3, 2, fp_theme_get_palette ()->accent,
                                fp_theme_get_palette ()->high_contrast ? 1 : 0.5f);
}

static void
fp_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FpCanvas *self = FP_CANVAS (widget);

  follow_font (self);
  FP_CANVAS_GET_CLASS (self)->resize (self, width, height);
  gtk_popover_present (GTK_POPOVER (get_private (self)->menu));
}

static void
fp_canvas_state_flags_changed (GtkWidget *widget, GtkStateFlags previous)
{
  gtk_widget_queue_draw (widget);
  GTK_WIDGET_CLASS (fp_canvas_parent_class)->state_flags_changed (widget, previous);
}

static void
fp_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (FP_CANVAS (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
fp_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, get_private (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
fp_canvas_constructed (GObject *object)
{
  G_OBJECT_CLASS (fp_canvas_parent_class)->constructed (object);
  restyle (FP_CANVAS (object));
  fp_theme_watch (object, G_CALLBACK (restyle));
}

static void
fp_canvas_dispose (GObject *object)
{
  set_adjustment (FP_CANVAS (object), GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (FP_CANVAS (object), GTK_ORIENTATION_VERTICAL, NULL);
  g_clear_object (&get_private (object)->picture);
  g_clear_pointer (&get_private (object)->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (fp_canvas_parent_class)->dispose (object);
}

static void
fp_canvas_class_init (FpCanvasClass *klass)
{
  static const char *const properties[]
      = { "hadjustment", "vadjustment", "hscroll-policy", "vscroll-policy" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = fp_canvas_set_property;
  object_class->get_property = fp_canvas_get_property;
  object_class->constructed = fp_canvas_constructed;
  object_class->dispose = fp_canvas_dispose;
  widget_class->snapshot = fp_canvas_snapshot;
  widget_class->size_allocate = fp_canvas_size_allocate;
  widget_class->state_flags_changed = fp_canvas_state_flags_changed;
  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    g_object_class_override_property (object_class, PROP_HADJUSTMENT + i, properties[i]);
}

static void
fp_canvas_init (FpCanvas *self)
{
  FpCanvasPrivate *priv = get_private (self);

  /* At the side it can slide up to fit the screen, where below it would have to scroll. */
  priv->menu = g_object_new (GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, "position", GTK_POS_RIGHT,
                             "valign", GTK_ALIGN_START, NULL);
  gtk_widget_set_parent (priv->menu, GTK_WIDGET (self));
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                NULL);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (fp_canvas_invalidate), NULL);
}
