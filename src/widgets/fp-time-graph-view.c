#include "config.h"

#include "widgets/fp-time-graph-view-private.h"

#include "paint/fp-names.h"
#include "paint/fp-time-graph-arrows.h"
#include "paint/fp-time-graph-paint.h"
#include "widgets/fp-drawing.h"
#include "widgets/fp-time-graph-input.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE_WITH_CODE (FpTimeView,
                               fp_time_view,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static void
configure (FpTimeView *self, GtkOrientation orientation, gint64 value, gint64 page, gint64 upper)
{
  if (self->adjustments[orientation] == NULL)
    return;
  self->is_configuring = TRUE;
  gtk_adjustment_configure (self->adjustments[orientation], (double)value, 0,
                            (double)MAX (upper, page), (double)page / 10, (double)page * 0.9,
                            (double)page);
  self->is_configuring = FALSE;
}

static void
invalidate (FpTimeView *self)
{
  g_clear_object (&self->picture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fp_time_view_update (FpTimeView *self)
{
  FpTimeScene *scene = &self->scene;

  if (scene->model != NULL)
    {
      const FpRange whole = scene->model->range;
      const gint64 height = fp_time_rows_get_count (self->rows) * scene->row_height;

      scene->scroll = MAX (MIN (scene->scroll, height - scene->plot.height), 0);
      configure (self, GTK_ORIENTATION_VERTICAL, scene->scroll, scene->plot.height, height);
      configure (self, GTK_ORIENTATION_HORIZONTAL, scene->view.from - whole.from,
                 scene->view.to - scene->view.from, whole.to - whole.from);
    }
  invalidate (self);
  g_signal_emit_by_name (self, "changed");
}

void
fp_time_view_arrange (FpTimeView *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));

  if (self->scene.labels == NULL || self->font_serial != pango_context_get_serial (context))
    {
      g_clear_pointer (&self->scene.labels, fp_label_cache_free);
      self->scene.labels = fp_label_cache_new (context);
      self->font_serial = pango_context_get_serial (context);
    }
  if (self->rows != NULL)
    fp_time_scene_arrange (&self->scene);
}

static void
on_scrolled (FpTimeView *self, GtkAdjustment *adjustment)
{
  FpTimeScene *scene = &self->scene;
  const gint64 value = llround (gtk_adjustment_get_value (adjustment));

  if (self->is_configuring || scene->model == NULL)
    return;
  if (adjustment == self->adjustments[GTK_ORIENTATION_VERTICAL])
    scene->scroll = value;
  else
    {
      const FpTime from = scene->model->range.from + value;
      scene->view = fp_time_range_clamp (
          (FpRange){ from, from + (scene->view.to - scene->view.from) }, scene->model->range);
    }
  invalidate (self);
}

static void
on_theme_changed (FpTimeView *self)
{
  self->scene.palette
      = fp_palette_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  invalidate (self);
}

static FpTimeItem
pick_hovered (FpTimeView *self)
{
  return self->has_pointer ? fp_time_scene_pick (&self->scene, self->pointer.x, self->pointer.y)
                           : (FpTimeItem){ FP_ITEM_NONE };
}

static void
append_pointers (FpTimeView *self, GtkSnapshot *snapshot)
{
  const FpTimeScene *scene = &self->scene;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const FpTimeItem hovered = pick_hovered (self);
  const int needle = fp_time_axis_get_x (&axis, self->needle);
  cairo_rectangle_int_t box;

  gtk_snapshot_push_clip (snapshot,
                          &GRAPHENE_RECT_INIT (0, scene->plot.y, scene->width, scene->plot.height));
  if (hovered.kind != FP_ITEM_ROW && fp_time_scene_get_bounds (scene, &hovered, &box))
    fp_snapshot_append_outline (snapshot, &box, 2, 1, scene->palette->text, 0.7f);
  if (needle >= 0 && needle < axis.width)
    fp_snapshot_append_outline (snapshot,
                                &(cairo_rectangle_int_t){ scene->plot.x + needle - 1, scene->plot.y,
                                                          2, scene->plot.height },
                                0, 1, scene->palette->text, 0.8f);
  gtk_snapshot_pop (snapshot);
}

static void
fp_time_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FpTimeView *self = FP_TIME_VIEW (widget);
  const FpTimeScene *scene = &self->scene;

  if (scene->model == NULL || scene->width == 0 || scene->height == 0)
    return;
  if (self->font_serial != pango_context_get_serial (gtk_widget_get_pango_context (widget)))
    {
      fp_time_view_arrange (self);
      g_clear_object (&self->picture);
    }
  if (self->picture == NULL)
    self->picture = fp_texture_new_take_image (
        fp_time_graph_render (scene, gtk_widget_get_scale_factor (widget)));
  gtk_snapshot_append_texture (snapshot, self->picture,
                               &GRAPHENE_RECT_INIT (0, 0, scene->width, scene->height));
  append_pointers (self, snapshot);
  if (scene->selection.kind == FP_ITEM_NONE && gtk_widget_has_visible_focus (widget))
    fp_snapshot_append_outline (snapshot,
                                &(cairo_rectangle_int_t){ 0, 0, scene->width, scene->height }, 3, 2,
                                scene->palette->accent, 0.5f);
}

static void
fp_time_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FpTimeView *self = FP_TIME_VIEW (widget);

  self->scene.width = width;
  self->scene.height = height;
  fp_time_view_arrange (self);
  if (self->must_reveal)
    fp_time_view_scroll_to_selection (self);
  fp_time_view_update (self);
  gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
fp_time_view_state_flags_changed (GtkWidget *widget, GtkStateFlags previous)
{
  gtk_widget_queue_draw (widget);
  GTK_WIDGET_CLASS (fp_time_view_parent_class)->state_flags_changed (widget, previous);
}

static void
shorten_lines (GStrv lines)
{
  for (; *lines != NULL; lines++)
    {
      g_autofree char *whole = *lines;

      *lines = fp_text_shorten (whole, FP_MAX_NAME);
    }
}

static gboolean
fp_time_view_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  FpTimeView *self = FP_TIME_VIEW (widget);

  if (self->scene.model == NULL || gtk_widget_get_visible (self->menu))
    return FALSE;

  const FpTimeItem item = by_keyboard ? self->scene.selection : pick_hovered (self);
  const gboolean is_blank
      = item.kind == FP_ITEM_NONE
        || (item.kind == FP_ITEM_ROW && x >= self->scene.plot.x && item.row.kind != FP_ROW_MORE);
  g_auto (GStrv) lines = by_keyboard || item.kind == FP_ITEM_NONE
                             ? NULL
                             : fp_time_arrows_describe (&self->scene, x, y);

  if (lines == NULL && is_blank)
    return FALSE;
  if (lines == NULL)
    lines = fp_time_item_describe (self->scene.model, &item);
  shorten_lines (lines);

  g_autofree char *facts = g_strjoinv ("\n", lines + 1);
  g_autofree char *markup
      = g_markup_printf_escaped ("<b>%s</b>%s%s", lines[0], *facts != '\0' ? "\n" : "", facts);
  gtk_tooltip_set_markup (tooltip, markup);
  return TRUE;
}

static void
set_adjustment (FpTimeView *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  if (self->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustments[orientation], self);
  g_set_object (&self->adjustments[orientation], adjustment);
  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (on_scrolled), self);
}

static void
fp_time_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (FP_TIME_VIEW (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
fp_time_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, FP_TIME_VIEW (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
fp_time_view_dispose (GObject *object)
{
  FpTimeView *self = FP_TIME_VIEW (object);

  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  self->scene.model = NULL;
  g_clear_pointer (&self->rows, fp_time_rows_free);
  g_clear_pointer (&self->scene.labels, fp_label_cache_free);
  g_clear_object (&self->picture);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (fp_time_view_parent_class)->dispose (object);
}

static void
fp_time_view_class_init (FpTimeViewClass *klass)
{
  static const char *const signals[] = { "changed", "selection-changed", "range-marked" };
  static const char *const properties[]
      = { "hadjustment", "vadjustment", "hscroll-policy", "vscroll-policy" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = fp_time_view_set_property;
  object_class->get_property = fp_time_view_get_property;
  object_class->dispose = fp_time_view_dispose;
  widget_class->snapshot = fp_time_view_snapshot;
  widget_class->size_allocate = fp_time_view_size_allocate;
  widget_class->state_flags_changed = fp_time_view_state_flags_changed;
  widget_class->query_tooltip = fp_time_view_query_tooltip;
  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    g_object_class_override_property (object_class, PROP_HADJUSTMENT + i, properties[i]);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], FP_TYPE_TIME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (widget_class, "timeview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fp_time_view_init (FpTimeView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->scene.mark = FP_RANGE_ALL;
  self->needle = FP_TIME_MIN;
  on_theme_changed (self);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Time graph"), -1);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (invalidate), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (on_theme_changed), self, G_CONNECT_SWAPPED);
}

FpTimeView *
fp_time_view_new (GMenuModel *menu)
{
  FpTimeView *self = g_object_new (FP_TYPE_TIME_VIEW, NULL);

  self->menu = g_object_new (GTK_TYPE_POPOVER_MENU, "menu-model", menu, "has-arrow", FALSE,
                             "halign", GTK_ALIGN_START, NULL);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  fp_time_input_attach (self);
  return self;
}

const FpTimeScene *
fp_time_view_get_scene (FpTimeView *self)
{
  return &self->scene;
}

void
fp_time_view_set_pointer (FpTimeView *self, const graphene_point_t *pointer)
{
  self->has_pointer = pointer != NULL;
  if (pointer != NULL)
    self->pointer = *pointer;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

char *
fp_time_view_describe_selection (FpTimeView *self)
{
  if (self->scene.selection.kind == FP_ITEM_NONE)
    return g_strdup ("");

  g_auto (GStrv) lines = fp_time_item_describe (self->scene.model, &self->scene.selection);
  shorten_lines (lines);
  return g_strjoinv (" · ", lines);
}

void
fp_time_view_show_menu (FpTimeView *self, const GdkRectangle *at)
{
  GdkRectangle box;

  if (at != NULL)
    box = *at;
  else if (!fp_time_scene_get_bounds (&self->scene, &self->scene.selection, &box))
    box = (GdkRectangle){ self->scene.plot.x, self->scene.plot.y, 1, 1 };
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &box);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}
