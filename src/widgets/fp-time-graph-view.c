#include "config.h"

#include "widgets/fp-time-graph-view.h"

#include "paint/fp-names.h"
#include "paint/fp-time-graph-arrows.h"
#include "paint/fp-time-graph-paint.h"
#include "widgets/fp-drawing.h"
#include "widgets/fp-job.h"
#include "widgets/fp-time-graph-input.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define REVEAL_ROWS 3

struct _FpTimeView
{
  GtkWidget parent_instance;

  FpTimeRows *rows;
  FpTimeScene scene;
  FpTime cursor;
  FpTime needle;        /* or FP_TIME_MIN */
  gboolean must_reveal; /* the selection, once there is a size */
  guint font_serial;
  GdkTexture *picture; /* of the scene; NULL when out of date */

  GtkAdjustment *adjustments[2]; /* by GtkOrientation. Time is in nanoseconds from the start */
  gboolean is_configuring;
  gboolean has_pointer;
  graphene_point_t pointer;
  GtkWidget *menu;
};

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

static void
update (FpTimeView *self)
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

static void
arrange (FpTimeView *self)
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
      arrange (self);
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

/* The least scrolling that shows the selection's row, with a few rows around it if they fit. */
static void
scroll_to_selection (FpTimeView *self)
{
  FpTimeScene *scene = &self->scene;

  self->must_reveal = scene->height == 0;
  if (self->must_reveal || scene->selection.kind == FP_ITEM_NONE)
    return;

  const gint64 top = fp_time_rows_find (self->rows, scene->selection.row) * scene->row_height;
  const int margin
      = MIN (REVEAL_ROWS * scene->row_height, MAX (scene->plot.height - scene->row_height, 0) / 2);
  scene->scroll = MIN (MAX (scene->scroll, top + scene->row_height + margin - scene->plot.height),
                       top - margin);
}

static void
fp_time_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FpTimeView *self = FP_TIME_VIEW (widget);

  self->scene.width = width;
  self->scene.height = height;
  arrange (self);
  if (self->must_reveal)
    scroll_to_selection (self);
  update (self);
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

/* The selection in another model of the same recording. Only a thread's carries over. */
static FpTimeItem
find_counterpart (const FpTimeScene *scene, const FpTimeModel *model)
{
  FpTimeItem item = scene->selection;

  if (item.kind == FP_ITEM_NONE || model->path_only || scene->model->path_only
      || scene->model->tracks.data[item.row.track].kind != FP_TRACK_THREAD)
    return (FpTimeItem){ FP_ITEM_NONE };
  item.row.track = model->thread_tracks[scene->model->tracks.data[item.row.track].id];
  return item.row.track != FP_NONE ? item : (FpTimeItem){ FP_ITEM_NONE };
}

/* After a change of clocks, the view stays on the same events of the selected or the top row. */
static FpRange
carry_view (const FpTimeScene *scene, const FpTimeModel *model)
{
  const FpTimeModel *old = scene->model;
  gint64 first, end;

  fp_time_scene_get_rows (scene, &first, &end);
  if (first >= end)
    return model->range;

  const FpTimeRow row = scene->selection.kind != FP_ITEM_NONE
                            ? scene->selection.row
                            : fp_time_rows_get (scene->rows, first);
  const FpRange view = fp_recording_carry_range (old->recording, model->recording,
                                                 old->tracks.data[row.track].host, scene->view);
  return view.from < view.to ? fp_time_range_clamp (view, model->range) : model->range;
}

void
fp_time_view_set_model (FpTimeView *self, FpTimeModel *model)
{
  FpTimeScene *scene = &self->scene;
  FpTimeRows *old = self->rows;
  const gboolean has_both = old != NULL && model != NULL;
  const gboolean is_alike = has_both && scene->model->recording == model->recording
                            && scene->model->range.from == model->range.from
                            && scene->model->range.to == model->range.to;
  const gboolean keeps_place
      = is_alike
        || (has_both && !model->path_only
            && fp_recording_has_same_captures (scene->model->recording, model->recording));
  const FpTimeItem selection
      = is_alike ? find_counterpart (scene, model) : (FpTimeItem){ FP_ITEM_NONE };

  if (!keeps_place)
    {
      scene->view = model != NULL ? model->range : FP_RANGE_ALL;
      scene->scroll = 0;
    }
  else if (!is_alike)
    scene->view = carry_view (scene, model);
  scene->rows = self->rows
      = model != NULL ? fp_time_rows_new (model, keeps_place ? old : NULL) : NULL;
  scene->model = model;
  gtk_popover_popdown (GTK_POPOVER (self->menu));
  arrange (self);
  fp_time_view_select (self, &selection, self->cursor);
  FP_CLEAR_LATER (&old, fp_time_rows_free);
}

const FpTimeScene *
fp_time_view_get_scene (FpTimeView *self)
{
  return &self->scene;
}

void
fp_time_view_set_view (FpTimeView *self, FpRange view)
{
  self->scene.view = fp_time_range_clamp (view, self->scene.model->range);
  update (self);
}

void
fp_time_view_scroll_to (FpTimeView *self, gint64 scroll)
{
  self->scene.scroll = scroll;
  update (self);
}

void
fp_time_view_set_mark (FpTimeView *self, FpRange mark)
{
  self->scene.mark = mark.from < mark.to ? mark : FP_RANGE_ALL;
  update (self);
}

void
fp_time_view_commit_mark (FpTimeView *self, FpRange mark)
{
  fp_time_view_set_mark (self, mark);
  g_signal_emit_by_name (self, "range-marked");
}

/* Pans to put `time` in the middle, unless it is in view. */
static void
pan_to (FpTimeView *self, FpTime time)
{
  FpTimeScene *scene = &self->scene;
  const gint64 span = scene->view.to - scene->view.from;

  if (time < scene->view.from || time >= scene->view.to)
    scene->view = fp_time_range_clamp ((FpRange){ time - span / 2, time - span / 2 + span },
                                       scene->model->range);
}

void
fp_time_view_point_at (FpTimeView *self, FpTime time)
{
  self->needle = time;
  pan_to (self, time);
  update (self);
}

double
fp_time_view_get_pointer_fraction (FpTimeView *self)
{
  const double fraction = ((double)self->pointer.x - self->scene.plot.x) / self->scene.plot.width;

  return self->has_pointer ? CLAMP (fraction, 0, 1) : 0.5;
}

void
fp_time_view_zoom (FpTimeView *self, double factor)
{
  const FpTimeScene *scene = &self->scene;
  const FpTime focus = self->needle != FP_TIME_MIN ? self->needle : self->cursor;
  const gboolean has_focus = (scene->selection.kind > FP_ITEM_ROW || self->needle != FP_TIME_MIN)
                             && focus >= scene->view.from && focus <= scene->view.to;
  const double anchor
      = has_focus ? (double)(focus - scene->view.from) / (double)(scene->view.to - scene->view.from)
                  : fp_time_view_get_pointer_fraction (self);

  fp_time_view_set_view (self,
                         fp_time_range_zoom (scene->view, factor, anchor, scene->model->range));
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
fp_time_view_select (FpTimeView *self, const FpTimeItem *item, FpTime time)
{
  self->scene.selection = *item;
  self->cursor = time;
  self->needle = FP_TIME_MIN;

  g_autofree char *text = fp_time_view_describe_selection (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
  update (self);
  g_signal_emit_by_name (self, "selection-changed");
}

void
fp_time_view_reveal (FpTimeView *self, const FpTimeItem *item, FpTime time)
{
  self->scene.selection = *item;
  fp_time_rows_expose (self->rows, item->row);
  arrange (self);
  scroll_to_selection (self);
  pan_to (self, time);
  fp_time_view_select (self, item, time);
}

void
fp_time_view_move_down (FpTimeView *self, gint64 n_rows)
{
  const FpTimeScene *scene = &self->scene;
  const gboolean has_selection = scene->selection.kind != FP_ITEM_NONE;
  const gint64 count = fp_time_rows_get_count (self->rows);
  const gint64 index = n_rows
                       + (has_selection ? fp_time_rows_find (self->rows, scene->selection.row)
                                        : scene->scroll / scene->row_height - (n_rows > 0));
  const FpTime time = has_selection ? CLAMP (self->cursor, scene->view.from, scene->view.to - 1)
                                    : scene->view.from;

  if (count == 0)
    return;

  const FpTimeItem item = fp_time_item_find (
      scene->model, fp_time_rows_get (self->rows, CLAMP (index, 0, count - 1)), time);
  fp_time_view_reveal (self, &item, time);
}

/* With no selection, it starts in the first thread on screen. */
static FpTimeItem
find_start (FpTimeView *self)
{
  const FpTimeScene *scene = &self->scene;
  gint64 index, end;

  for (fp_time_scene_get_rows (scene, &index, &end);
       scene->selection.kind == FP_ITEM_NONE && index < end; index++)
    {
      const FpTimeRow row = fp_time_rows_get (self->rows, index);
      const FpTrack *track = &scene->model->tracks.data[row.track];

      if (row.kind != FP_ROW_HEAD || fp_time_model_get_states (scene->model, track).summary != NULL)
        return fp_time_item_of_row (row, scene->view.from - 1);
    }
  return scene->selection;
}

void
fp_time_view_step (FpTimeView *self, int direction)
{
  const FpTimeItem start = find_start (self);
  const FpTimeItem item = fp_time_item_step (self->scene.model, &start, direction);

  if (item.kind == FP_ITEM_NONE)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  fp_time_view_reveal (self, &item,
                       direction > 0 ? item.range.from
                                     : MIN (MAX (item.range.from, self->scene.view.from),
                                            MAX (item.range.to - 1, item.range.from)));
}

/* A selection that has been folded away moves to the row that stands for it. */
static void
on_folded (FpTimeView *self)
{
  const FpTimeItem *selection = &self->scene.selection;

  arrange (self);
  update (self);
  if (selection->kind == FP_ITEM_NONE)
    return;

  const FpTimeRow row
      = fp_time_rows_get (self->rows, fp_time_rows_find (self->rows, selection->row));
  const FpTimeItem item = fp_time_item_of_row (row, self->cursor);
  if (memcmp (&row, &selection->row, sizeof row) != 0)
    fp_time_view_select (self, &item, self->cursor);
}

void
fp_time_view_toggle (FpTimeView *self, FpTimeRow row)
{
  const gboolean is_closed = fp_time_rows_get_fold (self->rows, row.track) == FP_FOLD_CLOSED;

  fp_time_rows_set_fold (self->rows, row.track,
                         row.kind == FP_ROW_MORE ? FP_FOLD_DEEP
                         : is_closed             ? FP_FOLD_OPEN
                                                 : FP_FOLD_CLOSED);
  self->scene.scroll
      = MIN (self->scene.scroll, fp_time_rows_find (self->rows, row) * self->scene.row_height);
  on_folded (self);
}

void
fp_time_view_fold_all (FpTimeView *self, gboolean folded)
{
  fp_time_rows_fold_all (self->rows, folded);
  on_folded (self);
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
