#include "config.h"

#include "widgets/clocks/fp-clock-view.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

#define MARGIN 8
#define NATURAL_WIDTH 380
#define ZOOM_STEP 1.5
#define PAN_STEP 0.1
#define PIXELS_PER_WHEEL_STEP 25.0
#define DRAG_THRESHOLD 3

struct _FpClockView
{
  GtkWidget parent_instance;
  FpRecording *recording;
  FpClockPlot plot; /* the map has no `pair`, and uses only the window */
  FpPlotWindow home;
  guint32 pair;

  gboolean has_pointer;
  gboolean dragging;
  FpPlotPoint pointer;
  FpPlotPoint dragged;
  double pinch;
};

G_DEFINE_FINAL_TYPE (FpClockView, fp_clock_view, GTK_TYPE_WIDGET)

static guint picked_signal;

static gboolean
is_map (const FpClockView *self)
{
  return self->plot.pair == NULL;
}

static FpLabelCache *
get_labels (FpClockView *self)
{
  return fp_theme_get_labels (GTK_WIDGET (self), NULL);
}

static cairo_rectangle_t
get_area (FpClockView *self)
{
  return (cairo_rectangle_t){ MARGIN, MARGIN,
                              MAX (gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN, 1),
                              MAX (gtk_widget_get_height (GTK_WIDGET (self)) - 2 * MARGIN, 1) };
}

static FpPlotFrame
get_frame (FpClockView *self)
{
  const cairo_rectangle_t area = get_area (self);

  return is_map (self) ? (FpPlotFrame){ self->plot.window, area }
                       : fp_plot_frame_new (self->plot.window, &area, get_labels (self));
}

static FpClockMap
get_map (FpClockView *self)
{
  return (FpClockMap){ self->recording->sync, get_frame (self), { FP_NONE, self->pair } };
}

static FpClockMapItem
hit_map (FpClockView *self, FpPlotPoint pixel)
{
  if (self->recording == NULL || !is_map (self))
    return FP_CLOCK_MAP_NOTHING;

  const FpClockMap map = get_map (self);
  return fp_clock_map_hit (&map, get_labels (self), pixel);
}

static gboolean
is_at_home (const FpClockView *self)
{
  const FpPlotWindow *a = &self->plot.window, *b = &self->home;

  return a->low.x == b->low.x && a->low.y == b->low.y && a->high.x == b->high.x
         && a->high.y == b->high.y;
}

static char *
describe_map_item (const FpSync *sync, FpClockMapItem item)
{
  if (item.host != FP_NONE)
    {
      const FpSyncHost *host = &sync->hosts.data[item.host];
      g_autofree char *clock = fp_sync_host_describe (host);

      return g_strjoin ("\n", host->name, clock, host->reason, NULL);
    }
  if (item.pair == FP_NONE)
    return NULL;

  const FpHostPair *pair = &sync->pairs.data[item.pair];
  const gulong n = fp_host_pair_count_messages (pair);
  return g_strdup_printf (ngettext ("%s ↔ %s: %'lu message\n%s", "%s ↔ %s: %'lu messages\n%s", n),
                          sync->hosts.data[pair->hosts[0]].name,
                          sync->hosts.data[pair->hosts[1]].name, n,
                          fp_quality_get_label (pair->fit.quality));
}

static void
set_window (FpClockView *self, FpPlotWindow window)
{
  const FpPlotWindow *home = &self->home;
  g_autofree char *zoom
      = g_strdup_printf (_ ("Zoomed to %.0f%% across and %.0f%% up"),
                         100 * (home->high.x - home->low.x) / (window.high.x - window.low.x),
                         100 * (home->high.y - home->low.y) / (window.high.y - window.low.y));

  self->plot.window = window;

  g_autofree char *pair
      = self->recording != NULL
            ? describe_map_item (self->recording->sync, (FpClockMapItem){ FP_NONE, self->pair })
            : NULL;
  g_autofree char *text = g_strjoin ("\n", is_at_home (self) ? _ ("Not zoomed") : zoom, pair, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
show (FpClockView *self, FpRecording *recording, FpClockPlot plot, guint32 pair)
{
  g_autoptr (FpRecording) previous = self->recording;
  const gboolean stays = previous != NULL && plot.kind == self->plot.kind
                         && (plot.pair == NULL || pair == self->pair) && !is_at_home (self);
  const FpPlotWindow window = stays ? self->plot.window : plot.window;

  self->recording = fp_recording_ref (recording);
  self->plot = plot;
  self->home = plot.window;
  self->pair = pair;
  set_window (self, window);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
      is_map (self) ? _ ("Map of the hosts") : fp_clock_plot_kind_get_label (plot.kind), -1);
}

void
fp_clock_view_show_map (FpClockView *self, FpRecording *recording, guint32 selected_pair)
{
  show (self, recording, (FpClockPlot){ recording, .window = FP_CLOCK_MAP_WINDOW }, selected_pair);
}

void
fp_clock_view_show_plot (FpClockView *self,
                         FpRecording *recording,
                         guint32 pair,
                         FpClockPlotKind kind)
{
  show (self, recording, fp_clock_plot_new (recording, &recording->sync->pairs.data[pair], kind),
        pair);
}

void
fp_clock_view_clear (FpClockView *self)
{
  g_clear_pointer (&self->recording, fp_recording_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
zoom (FpClockView *self, FpPlotPoint pixel, FpPlotPoint factors)
{
  if (self->recording == NULL)
    return;

  const FpPlotFrame frame = get_frame (self);
  set_window (self, fp_plot_frame_zoom (&frame, pixel, factors));
}

/* Over one axis, the other stays as it is. */
static void
zoom_at_pointer (FpClockView *self, FpPlotPoint pixel, double factor)
{
  const cairo_rectangle_t box = get_frame (self).box;

  zoom (self, pixel,
        (FpPlotPoint){ is_map (self) || pixel.x >= box.x ? factor : 1,
                       is_map (self) || pixel.y <= box.y + box.height ? factor : 1 });
}

static void
zoom_at_centre (FpClockView *self, int x_steps, int y_steps)
{
  const cairo_rectangle_t box = get_frame (self).box;

  zoom (self, (FpPlotPoint){ box.x + box.width / 2, box.y + box.height / 2 },
        (FpPlotPoint){ pow (ZOOM_STEP, x_steps), pow (ZOOM_STEP, y_steps) });
}

static void
pan (FpClockView *self, FpPlotPoint pixels)
{
  if (self->recording == NULL)
    return;

  const FpPlotFrame frame = get_frame (self);
  set_window (self, fp_plot_frame_drag (&frame, pixels));
}

static void
on_zoom_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const int steps = g_str_equal (action, "plot.zoom-in") ? 1 : -1;

  zoom_at_centre (FP_CLOCK_VIEW (widget), steps, steps);
}

static void
on_reset_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  set_window (FP_CLOCK_VIEW (widget), FP_CLOCK_VIEW (widget)->home);
}

/* The parameter is the arrow's direction, and whether it stretches an axis rather than pans. */
static gboolean
on_arrow_key (GtkWidget *widget, GVariant *parameter, gpointer user_data)
{
  FpClockView *self = FP_CLOCK_VIEW (widget);
  const cairo_rectangle_t box = get_frame (self).box;
  int right, up;
  gboolean stretches;

  g_variant_get (parameter, "(iib)", &right, &up, &stretches);
  if (stretches)
    zoom_at_centre (self, right, up);
  else
    pan (self, (FpPlotPoint){ -right * PAN_STEP * box.width, up * PAN_STEP * box.height });
  return TRUE;
}

/* The plain wheel scrolls the page. */
static gboolean
on_scroll (FpClockView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  if (!(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller))
        & GDK_CONTROL_MASK))
    return FALSE;
  if (gtk_event_controller_scroll_get_unit (controller) != GDK_SCROLL_UNIT_WHEEL)
    dy /= PIXELS_PER_WHEEL_STEP;
  zoom_at_pointer (self, self->pointer, pow (ZOOM_STEP, -dy));
  return TRUE;
}

static void
on_pinch_begin (FpClockView *self)
{
  self->pinch = 1;
}

static void
on_pinch (FpClockView *self, double scale, GtkGesture *gesture)
{
  FpPlotPoint centre;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &centre.x, &centre.y))
    {
      zoom_at_pointer (self, centre, scale / self->pinch);
      self->pinch = scale;
    }
}

static void
on_motion (FpClockView *self, double x, double y)
{
  const FpClockMapItem item = hit_map (self, (FpPlotPoint){ x, y });

  self->pointer = (FpPlotPoint){ x, y };
  self->has_pointer = TRUE;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), self->dragging ? "grabbing"
                                                      : item.host != FP_NONE || item.pair != FP_NONE
                                                          ? "pointer"
                                                          : NULL);
  if (!is_map (self))
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (FpClockView *self)
{
  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_update (FpClockView *self, double dx, double dy)
{
  self->dragging |= hypot (dx, dy) >= DRAG_THRESHOLD;
  if (!self->dragging)
    return;
  pan (self, (FpPlotPoint){ dx - self->dragged.x, dy - self->dragged.y });
  self->dragged = (FpPlotPoint){ dx, dy };
}

static void
on_drag_end (FpClockView *self)
{
  self->dragging = FALSE;
  self->dragged = (FpPlotPoint){ 0, 0 };
}

static void
on_pressed (FpClockView *self, int n_presses, double x, double y)
{
  const FpClockMapItem item = hit_map (self, (FpPlotPoint){ x, y });

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (item.host != FP_NONE || item.pair != FP_NONE)
    g_signal_emit (self, picked_signal, 0, item.host, item.pair);
  else if (n_presses == 2)
    set_window (self, self->home);
}

static gboolean
hit_plot (FpClockView *self, FpClockPlotHit *hit)
{
  const FpPlotFrame frame = get_frame (self);

  return self->has_pointer && !self->dragging
         && fp_clock_plot_hit (&self->plot, &frame, self->pointer, hit);
}

static gboolean
fp_clock_view_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  FpClockView *self = FP_CLOCK_VIEW (widget);
  g_autofree char *text = NULL;
  FpClockPlotHit hit;

  if (self->recording == NULL || keyboard)
    return FALSE;
  if (is_map (self))
    text = describe_map_item (self->recording->sync, hit_map (self, (FpPlotPoint){ x, y }));
  else if (hit_plot (self, &hit))
    text = hit.text;
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
paint_plot (FpClockView *self, const FpPalette *palette, cairo_t *cr)
{
  const cairo_rectangle_t area = get_area (self);
  FpClockPlotHit hit;

  fp_clock_plot_paint (&self->plot, palette, get_labels (self), cr, &area);
  if (!hit_plot (self, &hit))
    return;
  g_free (hit.text);
  if (hit.message == NULL)
    return;
  cairo_new_path (cr);
  cairo_arc (cr, hit.pixel.x, hit.pixel.y, 6, 0, 2 * G_PI);
  fp_set_source_color (cr, palette->text, 1);
  fp_plot_stroke (cr, FP_MARK_LINE, 1.5);
}

static void
fp_clock_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FpClockView *self = FP_CLOCK_VIEW (widget);
  const FpPalette *palette = fp_theme_get_palette ();

  if (self->recording == NULL)
    return;

  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
  if (is_map (self))
    {
      const FpClockMap map = get_map (self);
      fp_clock_map_paint (&map, palette, get_labels (self), cr);
    }
  else
    paint_plot (self, palette, cr);
  cairo_destroy (cr);
}

static void
fp_clock_view_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  *minimum = 0;
  *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? NATURAL_WIDTH : 0;
}

static void
fp_clock_view_finalize (GObject *object)
{
  g_clear_pointer (&FP_CLOCK_VIEW (object)->recording, fp_recording_unref);

  G_OBJECT_CLASS (fp_clock_view_parent_class)->finalize (object);
}

static void
add_bindings (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    int right;
    int up;
  } arrows[] = {
    { GDK_KEY_Left, -1, 0 }, { GDK_KEY_Right, 1, 0 }, { GDK_KEY_Up, 0, 1 }, { GDK_KEY_Down, 0, -1 }
  };
  static const struct
  {
    guint key;
    const char *action;
  } keys[] = {
    { GDK_KEY_plus, "plot.zoom-in" },         { GDK_KEY_equal, "plot.zoom-in" },
    { GDK_KEY_KP_Add, "plot.zoom-in" },       { GDK_KEY_minus, "plot.zoom-out" },
    { GDK_KEY_KP_Subtract, "plot.zoom-out" }, { GDK_KEY_0, "plot.reset" },
    { GDK_KEY_Escape, "plot.reset" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (arrows); i++)
    for (gboolean stretches = FALSE; stretches <= TRUE; stretches++)
      gtk_widget_class_add_binding (widget_class, arrows[i].key, stretches ? GDK_CONTROL_MASK : 0,
                                    on_arrow_key, "(iib)", arrows[i].right, arrows[i].up,
                                    stretches);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_widget_class_add_binding_action (widget_class, keys[i].key, 0, keys[i].action, NULL);
}

static void
fp_clock_view_class_init (FpClockViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fp_clock_view_finalize;
  widget_class->snapshot = fp_clock_view_snapshot;
  widget_class->measure = fp_clock_view_measure;
  widget_class->query_tooltip = fp_clock_view_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "clockview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_install_action (widget_class, "plot.zoom-in", NULL, on_zoom_action);
  gtk_widget_class_install_action (widget_class, "plot.zoom-out", NULL, on_zoom_action);
  gtk_widget_class_install_action (widget_class, "plot.reset", NULL, on_reset_action);
  add_bindings (widget_class);
  picked_signal = g_signal_new ("picked", FP_TYPE_CLOCK_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_UINT);
}

static gpointer
add (FpClockView *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
fp_clock_view_init (FpClockView *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_object_connect (add (self, gtk_event_controller_motion_new ()), "swapped-signal::enter",
                    on_motion, self, "swapped-signal::motion", on_motion, self,
                    "swapped-signal::leave", on_leave, self, NULL);
  g_object_connect (add (self, gtk_gesture_drag_new ()), "swapped-signal::drag-update",
                    on_drag_update, self, "swapped-signal::drag-end", on_drag_end, self, NULL);
  g_object_connect (add (self, gtk_gesture_zoom_new ()), "swapped-signal::begin", on_pinch_begin,
                    self, "swapped-signal::scale-changed", on_pinch, self, NULL);
  g_signal_connect_swapped (add (self, gtk_gesture_click_new ()), "pressed",
                            G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (
      add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)), "scroll",
      G_CALLBACK (on_scroll), self);
  fp_theme_watch (self, G_CALLBACK (gtk_widget_queue_draw));
}
