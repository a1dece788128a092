#include "config.h"

#include "widgets/timeline/fp-time-graph-view-private.h"

#include "paint/fp-names.h"
#include "paint/timeline/fp-time-graph-arrows.h"
#include "paint/timeline/fp-time-graph-paint.h"
#include "widgets/fp-job.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE (FpTimeView, fp_time_view, FP_TYPE_CANVAS)

static void
configure (FpTimeView *self, GtkOrientation orientation, gint64 value, gint64 page, gint64 upper)
{
  fp_canvas_configure (FP_CANVAS (self), orientation, (double)value, (double)page / 10,
                       (double)page, (double)upper);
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
  fp_canvas_invalidate (FP_CANVAS (self));
  g_signal_emit_by_name (self, "changed");
}

void
fp_time_view_arrange (FpTimeView *self)
{
  if (self->rows != NULL)
    fp_time_scene_arrange (&self->scene);
}

static void
fp_time_view_scroll (FpCanvas *canvas, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  FpTimeScene *scene = &FP_TIME_VIEW (canvas)->scene;
  const gint64 value = llround (gtk_adjustment_get_value (adjustment));

  if (scene->model == NULL)
    return;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    scene->scroll = value;
  else
    {
      const FpTime from = scene->model->range.from + value;
      scene->view = fp_time_range_clamp (
          (FpRange){ from, from + (scene->view.to - scene->view.from) }, scene->model->range);
    }
}

static void
fp_time_view_set_style (FpCanvas *canvas, const FpPalette *palette, FpLabelCache *labels)
{
  FpTimeView *self = FP_TIME_VIEW (canvas);

  self->scene.palette = palette;
  self->scene.labels = labels;
  fp_time_view_arrange (self);
}

static FpTimeItem
pick_hovered (FpTimeView *self)
{
  const graphene_point_t *pointer = fp_canvas_get_pointer (FP_CANVAS (self));

  return pointer != NULL ? fp_time_scene_pick (&self->scene, pointer->x, pointer->y)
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

static cairo_surface_t *
fp_time_view_render (FpCanvas *canvas, int scale)
{
  const FpTimeScene *scene = &FP_TIME_VIEW (canvas)->scene;

  return scene->model != NULL ? fp_time_graph_render (scene, scale) : NULL;
}

static gboolean
fp_time_view_overlay (FpCanvas *canvas, GtkSnapshot *snapshot)
{
  FpTimeView *self = FP_TIME_VIEW (canvas);

  if (self->scene.model != NULL)
    append_pointers (self, snapshot);
  /* The selection is in the picture, and looks the same without the focus. */
  return FALSE;
}

static void
fp_time_view_resize (FpCanvas *canvas, int width, int height)
{
  FpTimeView *self = FP_TIME_VIEW (canvas);

  self->scene.width = width;
  self->scene.height = height;
  fp_time_view_arrange (self);
  if (self->must_reveal)
    fp_time_view_scroll_to_selection (self);
  fp_time_view_update (self);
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

  if (self->scene.model == NULL || fp_canvas_shows_menu (FP_CANVAS (self)))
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
fp_time_view_dispose (GObject *object)
{
  FpTimeView *self = FP_TIME_VIEW (object);

  self->scene.model = NULL;
  g_clear_pointer (&self->rows, fp_time_rows_free);
  FP_CLEAR_LATER (&self->matches, fp_time_matches_free);
  G_OBJECT_CLASS (fp_time_view_parent_class)->dispose (object);
}

static void
fp_time_view_class_init (FpTimeViewClass *klass)
{
  static const char *const signals[] = { "changed", "selection-changed", "range-marked" };
  FpCanvasClass *canvas_class = FP_CANVAS_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_time_view_dispose;
  widget_class->query_tooltip = fp_time_view_query_tooltip;
  canvas_class->set_style = fp_time_view_set_style;
  canvas_class->resize = fp_time_view_resize;
  canvas_class->scroll = fp_time_view_scroll;
  canvas_class->render = fp_time_view_render;
  canvas_class->overlay = fp_time_view_overlay;
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], FP_TYPE_TIME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (widget_class, "timeview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fp_time_view_init (FpTimeView *self)
{
  self->scene.mark = FP_RANGE_ALL;
  self->needle = FP_TIME_MIN;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Time graph"), -1);
}

FpTimeView *
fp_time_view_new (GMenuModel *menu)
{
  FpTimeView *self = g_object_new (FP_TYPE_TIME_VIEW, NULL);

  fp_canvas_set_menu (FP_CANVAS (self), menu);
  fp_time_input_attach (self);
  return self;
}

void
fp_time_view_take_matches (FpTimeView *self, FpTimeMatches *matches)
{
  FP_CLEAR_LATER (&self->matches, fp_time_matches_free);
  self->scene.matches = self->matches = matches;
  fp_canvas_invalidate (FP_CANVAS (self));
}

const FpTimeScene *
fp_time_view_get_scene (FpTimeView *self)
{
  return &self->scene;
}

void
fp_time_view_set_pointer (FpTimeView *self, const graphene_point_t *pointer)
{
  fp_canvas_set_pointer (FP_CANVAS (self), pointer);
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
  fp_canvas_show_menu (FP_CANVAS (self), &box);
}
