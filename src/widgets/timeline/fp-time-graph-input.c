#include "widgets/timeline/fp-time-graph-view-private.h"

#define WHEEL_ZOOM 1.3
#define WHEEL_PAN_PIXELS 60
#define TOUCHPAD_UNITS_PER_STEP 20
#define KEY_PAN 0.125
#define EDGE_REACH 4

typedef enum
{
  DRAG_NONE,
  DRAG_UNDECIDED,
  DRAG_MARK,
  DRAG_PAN
} DragKind;

typedef struct
{
  FpTimeView *view;
  const FpTimeScene *scene;
  DragKind drag;
  FpTime fixed_end; /* of the mark being dragged */
  FpRange start_view;
  gint64 start_scroll;
} Input;

static gboolean
is_ready (const Input *input)
{
  return input->scene->model != NULL;
}

static FpTime
get_time (const FpTimeScene *scene, double x)
{
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const FpTime time = fp_time_axis_get_time (&axis, CLAMP ((int)x - scene->plot.x, 0, axis.width));

  return CLAMP (time, scene->model->range.from, scene->model->range.to);
}

/* If `x` is at an end of the mark, the other end; or else FP_TIME_MIN. */
static FpTime
find_other_end (const FpTimeScene *scene, double x)
{
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const FpTime ends[] = { scene->mark.from, scene->mark.to };

  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      const int column = fp_time_axis_get_x (&axis, ends[i]);
      if (column >= 0 && column < axis.width && fabs (scene->plot.x + column - x) <= EDGE_REACH)
        return ends[1 - i];
    }
  return FP_TIME_MIN;
}

static FpTimeItem
select_at (Input *input, double x, double y)
{
  const FpTimeItem item = fp_time_scene_pick (input->scene, x, y);
  const FpTime time = get_time (input->scene, x);

  fp_time_view_select (input->view, &item,
                       CLAMP (time, item.range.from, MAX (item.range.to - 1, item.range.from)));
  return item;
}

static gboolean
is_on_expander (const FpTimeScene *scene, const FpTimeItem *item, double x)
{
  const FpTrack *track = &scene->model->tracks.data[item->row.track];

  return item->row.kind == FP_ROW_MORE
         || (item->row.kind == FP_ROW_HEAD && x < scene->plot.x
             && (track->kind != FP_TRACK_THREAD
                 || x < FP_TIME_PADDING + track->level * FP_TIME_INDENT + FP_TIME_EXPANDER_WIDTH));
}

static void
on_released (GtkGestureClick *gesture, int n_presses, double x, double y, Input *input)
{
  if (!is_ready (input) || input->drag > DRAG_UNDECIDED)
    return;
  if (y < input->scene->plot.y)
    {
      fp_time_view_commit_mark (input->view, FP_RANGE_ALL);
      return;
    }

  const FpTimeItem item = select_at (input, x, y);
  if (item.kind == FP_ITEM_NONE)
    return;
  if (is_on_expander (input->scene, &item, x) || (n_presses == 2 && x < input->scene->plot.x))
    fp_time_view_toggle (input->view, item.row);
  else if (n_presses == 2)
    gtk_widget_activate_action (GTK_WIDGET (input->view), "time.zoom-to-selection", NULL);
}

static void
open_menu (Input *input, double x, double y)
{
  if (!is_ready (input))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (input->view));
  select_at (input, x, y);
  fp_time_view_show_menu (input->view, &(GdkRectangle){ (int)x, (int)y, 1, 1 });
}

static void
on_secondary_pressed (Input *input, int n_presses, double x, double y)
{
  open_menu (input, x, y);
}

static void
on_drag_begin (GtkGestureDrag *gesture, double x, double y, Input *input)
{
  input->drag = DRAG_NONE;
  if (!is_ready (input)
      || gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture))
             == GDK_BUTTON_SECONDARY)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (input->view));
  input->drag = DRAG_UNDECIDED;
  input->start_view = input->scene->view;
  input->start_scroll = input->scene->scroll;
  input->fixed_end = find_other_end (input->scene, x);
  if (input->fixed_end == FP_TIME_MIN)
    input->fixed_end = get_time (input->scene, x);
}

/* A finger pans, except on the ruler. */
static DragKind
choose_drag (GtkGestureDrag *gesture, const FpTimeScene *scene, double x, double y)
{
  const gboolean is_touch
      = gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)) != NULL;
  const gboolean is_middle
      = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_MIDDLE;
  const gboolean has_modifier
      = (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
         & (GDK_SHIFT_MASK | GDK_CONTROL_MASK))
        != 0;

  return is_middle || has_modifier || x < scene->plot.x - EDGE_REACH
                 || (is_touch && y >= scene->plot.y)
             ? DRAG_PAN
             : DRAG_MARK;
}

static void
on_drag_update (GtkGestureDrag *gesture, double dx, double dy, Input *input)
{
  const FpTimeScene *scene = input->scene;
  double x, y;

  if (!is_ready (input) || !gtk_gesture_drag_get_start_point (gesture, &x, &y))
    return;
  if (input->drag == DRAG_UNDECIDED
      && gtk_drag_check_threshold (GTK_WIDGET (input->view), 0, 0, (int)dx, (int)dy))
    {
      input->drag = choose_drag (gesture, scene, x, y);
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (input->view),
                                       input->drag == DRAG_PAN ? "grabbing" : "col-resize");
    }
  if (input->drag == DRAG_MARK)
    {
      const FpTime time = get_time (scene, x + dx);
      fp_time_view_set_mark (
          input->view, (FpRange){ MIN (time, input->fixed_end), MAX (time, input->fixed_end) });
    }
  else if (input->drag == DRAG_PAN)
    {
      fp_time_view_set_view (
          input->view,
          fp_time_range_pan (input->start_view, -dx / scene->plot.width, scene->model->range));
      fp_time_view_scroll_to (input->view, input->start_scroll - (gint64)dy);
    }
}

static void
on_drag_end (Input *input)
{
  if (input->drag == DRAG_MARK && is_ready (input))
    fp_time_view_commit_mark (input->view, input->scene->mark);
  input->drag = DRAG_NONE;
  gtk_widget_set_cursor (GTK_WIDGET (input->view), NULL);
}

static void
on_motion (Input *input, double x, double y)
{
  if (!is_ready (input))
    return;
  fp_time_view_set_pointer (input->view, &GRAPHENE_POINT_INIT (x, y));
  if (input->drag == DRAG_NONE)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (input->view),
                                     find_other_end (input->scene, x) != FP_TIME_MIN ? "col-resize"
                                                                                     : NULL);
}

static void
on_leave (Input *input)
{
  fp_time_view_set_pointer (input->view, NULL);
}

static void
pan (Input *input, double fraction)
{
  fp_time_view_set_view (
      input->view, fp_time_range_pan (input->scene->view, fraction, input->scene->model->range));
}

/* Plain vertical scrolling is left to the scrolled window. */
static gboolean
on_scroll (GtkEventControllerScroll *controller, double dx, double dy, Input *input)
{
  const GdkModifierType modifiers
      = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  const double step = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                          ? 1
                          : TOUCHPAD_UNITS_PER_STEP;
  const FpTimeScene *scene = input->scene;

  if (!is_ready (input))
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_CONTROL_MASK)
    fp_time_view_set_view (input->view,
                           fp_time_range_zoom (scene->view, pow (WHEEL_ZOOM, -dy / step),
                                               fp_time_view_get_pointer_fraction (input->view),
                                               scene->model->range));
  else if ((modifiers & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    pan (input, (fabs (dx) > fabs (dy) ? dx : dy) / step * WHEEL_PAN_PIXELS / scene->plot.width);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (Input *input)
{
  input->start_view = input->scene->view;
  input->drag = DRAG_NONE;
}

static void
on_pinch (GtkGestureZoom *gesture, double scale, Input *input)
{
  const FpTimeScene *scene = input->scene;
  double x, y;

  if (is_ready (input) && scale > 0
      && gtk_gesture_get_bounding_box_center (GTK_GESTURE (gesture), &x, &y))
    fp_time_view_set_view (
        input->view, fp_time_range_zoom (input->start_view, scale,
                                         CLAMP ((x - scene->plot.x) / scene->plot.width, 0, 1),
                                         scene->model->range));
}

static gboolean
move_by_key (Input *input, guint key, gboolean has_shift)
{
  const FpTimeScene *scene = input->scene;
  const gint64 page = MAX (scene->plot.height / scene->row_height - 1, 1);
  const gint64 all = fp_time_rows_get_count (scene->rows);

  switch (key)
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      if (has_shift)
        pan (input, key == GDK_KEY_Left ? -KEY_PAN : KEY_PAN);
      else
        fp_time_view_step (input->view, key == GDK_KEY_Left ? -1 : 1);
      return TRUE;
    case GDK_KEY_a:
    case GDK_KEY_d:
      pan (input, key == GDK_KEY_a ? -KEY_PAN : KEY_PAN);
      return TRUE;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      fp_time_view_move_down (input->view, key == GDK_KEY_Up ? -1 : 1);
      return TRUE;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      fp_time_view_move_down (input->view, key == GDK_KEY_Page_Up ? -page : page);
      return TRUE;
    case GDK_KEY_Home:
    case GDK_KEY_End:
      fp_time_view_move_down (input->view, key == GDK_KEY_Home ? -all : all);
      return TRUE;
    case GDK_KEY_space:
      if (scene->selection.kind != FP_ITEM_NONE)
        fp_time_view_toggle (input->view, scene->selection.row);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
on_key (GtkEventControllerKey *controller,
        guint key,
        guint code,
        GdkModifierType modifiers,
        Input *input)
{
  return is_ready (input) && gtk_widget_is_focus (GTK_WIDGET (input->view))
         && !(modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
         && move_by_key (input, gdk_keyval_to_lower (key), modifiers & GDK_SHIFT_MASK);
}

static gpointer
add (const Input *input, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (input->view), controller);
  return controller;
}

void
fp_time_input_attach (FpTimeView *view)
{
  Input *input = g_new (Input, 1);

  *input = (Input){ view, fp_time_view_get_scene (view) };
  g_object_set_data_full (G_OBJECT (view), "fp-time-input", input, g_free);
  g_object_connect (add (input, g_object_new (GTK_TYPE_GESTURE_DRAG, "button", 0, NULL)),
                    "signal::drag-begin", on_drag_begin, input, "signal::drag-update",
                    on_drag_update, input, "swapped-signal::drag-end", on_drag_end, input, NULL);
  g_object_connect (add (input, gtk_event_controller_motion_new ()), "swapped-signal::enter",
                    on_motion, input, "swapped-signal::motion", on_motion, input,
                    "swapped-signal::leave", on_leave, input, NULL);
  g_object_connect (add (input, gtk_gesture_zoom_new ()), "swapped-signal::begin", on_pinch_begin,
                    input, "signal::scale-changed", on_pinch, input, NULL);
  g_signal_connect (add (input, gtk_gesture_click_new ()), "released", G_CALLBACK (on_released),
                    input);
  g_signal_connect_swapped (
      add (input, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL)),
      "pressed", G_CALLBACK (on_secondary_pressed), input);
  g_signal_connect_swapped (
      add (input, g_object_new (GTK_TYPE_GESTURE_LONG_PRESS, "touch-only", TRUE, NULL)), "pressed",
      G_CALLBACK (open_menu), input);
  g_signal_connect (
      add (input, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
      "scroll", G_CALLBACK (on_scroll), input);
  g_signal_connect (add (input, gtk_event_controller_key_new ()), "key-pressed",
                    G_CALLBACK (on_key), input);
}
