#include "widgets/flame/fp-flame-canvas-private.h"

#define WHEEL_ZOOM 1.3
#define PIXELS_PER_NOTCH 40
#define KEY_PAN 0.2

typedef struct
{
  FpFlameCanvas *canvas;
  FpFlameNavigator *navigator;
  gboolean is_dragging;
  int dragged_x;
  int dragged_y;
  double pinch_scale;
} Input;

static double
to_fraction (const Input *input, double pixels)
{
  return pixels / MAX (gtk_widget_get_width (GTK_WIDGET (input->canvas)), 1);
}

static void
on_motion (Input *input, double x, double y)
{
  fp_flame_canvas_set_pointer (input->canvas,
                               input->is_dragging ? NULL : &GRAPHENE_POINT_INIT (x, y));
}

static void
on_leave (Input *input)
{
  fp_flame_canvas_set_pointer (input->canvas, NULL);
}

static void
show_menu_at (Input *input, double x, double y)
{
  fp_flame_navigator_select (input->navigator, fp_flame_canvas_pick (input->canvas, x, y));
  fp_flame_canvas_show_menu (input->canvas, &(GdkRectangle){ (int)x, (int)y, 1, 1 });
}

static void
on_pressed (Input *input, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  enum
  {
    BUTTON_BACK = 8,
    BUTTON_FORWARD
  };
  const guint button = gtk_gesture_single_get_current_button (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (input->canvas));
  if (button == GDK_BUTTON_PRIMARY)
    return;
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  if (button == GDK_BUTTON_SECONDARY)
    show_menu_at (input, x, y);
  else if (button == BUTTON_BACK)
    fp_flame_navigator_go_back (input->navigator);
  else if (button == BUTTON_FORWARD)
    fp_flame_navigator_go_forward (input->navigator);
}

/* On release, so that a drag leaves the selection alone. */
static void
on_released (Input *input, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY || input->is_dragging)
    return;

  const FpNodeId node = fp_flame_canvas_pick (input->canvas, x, y);
  fp_flame_navigator_select (input->navigator, node);
  if (n_presses == 2)
    fp_flame_navigator_zoom_to (input->navigator, node);
}

static void
on_drag_update (Input *input, double x, double y, GtkGesture *gesture)
{
  GtkWidget *widget = GTK_WIDGET (input->canvas);

  if (!input->is_dragging)
    {
      if (!gtk_drag_check_threshold (widget, 0, 0, (int)x, (int)y))
        return;
      input->is_dragging = TRUE;
      input->dragged_x = input->dragged_y = 0;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (widget, "grabbing");
    }
  fp_flame_navigator_pan (input->navigator, to_fraction (input, input->dragged_x - (int)x),
                          FP_FLAME_MOVE_DIRECT);
  fp_flame_canvas_drag_rows (input->canvas, (int)y - input->dragged_y);
  input->dragged_x = (int)x;
  input->dragged_y = (int)y;
}

static void
on_drag_end (Input *input)
{
  input->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (input->canvas), NULL);
}

static gboolean
on_scroll (Input *input, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType state
      = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  const double pixels = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                            ? PIXELS_PER_NOTCH
                            : 1;

  if (state & GDK_CONTROL_MASK)
    fp_flame_navigator_zoom (input->navigator, pow (WHEEL_ZOOM, -dy * pixels / PIXELS_PER_NOTCH),
                             fp_flame_canvas_get_anchor (input->canvas), FP_FLAME_MOVE_DIRECT);
  else if (state & GDK_SHIFT_MASK || fabs (dx) > fabs (dy))
    fp_flame_navigator_pan (input->navigator,
                            to_fraction (input, 2 * pixels * (fabs (dx) > fabs (dy) ? dx : dy)),
                            FP_FLAME_MOVE_DIRECT);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (Input *input, GdkEventSequence *sequence, GtkGesture *gesture)
{
  input->pinch_scale = 1;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_pinch (Input *input, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;
  fp_flame_navigator_zoom (input->navigator, scale / input->pinch_scale, to_fraction (input, x),
                           FP_FLAME_MOVE_DIRECT);
  input->pinch_scale = scale;
}

/* The argument is an FpFlameStep, as it would be with the root on top. */
static gboolean
step_selection (GtkWidget *widget, GVariant *argument, gpointer user_data)
{
  FpFlameCanvas *canvas = FP_FLAME_CANVAS (widget);
  FpFlameStep step = g_variant_get_int32 (argument);

  if (step <= FP_FLAME_STEP_CHILD && !fp_flame_canvas_get_scene (canvas)->style.root_on_top)
    step = step == FP_FLAME_STEP_CHILD ? FP_FLAME_STEP_PARENT : FP_FLAME_STEP_CHILD;
  fp_flame_navigator_step (fp_flame_canvas_get_navigator (canvas), step);
  return TRUE;
}

static gboolean
pan_sideways (GtkWidget *widget, GVariant *direction, gpointer user_data)
{
  fp_flame_navigator_pan (fp_flame_canvas_get_navigator (FP_FLAME_CANVAS (widget)),
                          KEY_PAN * g_variant_get_int32 (direction), FP_FLAME_MOVE_GLIDE);
  return TRUE;
}

static gboolean
pan_rows (GtkWidget *widget, GVariant *direction, gpointer user_data)
{
  fp_flame_canvas_drag_rows (
      FP_FLAME_CANVAS (widget),
      (int)(-KEY_PAN * gtk_widget_get_height (widget) * g_variant_get_int32 (direction)));
  return TRUE;
}

static GtkEventController *
create_shortcuts (void)
{
  static const struct
  {
    const char *keys;
    const char *action; /* of the view, or else: */
    GtkShortcutFunc func;
    int argument;
  } bindings[] = {
    { "Up|KP_Up", NULL, step_selection, FP_FLAME_STEP_PARENT },
    { "Down|KP_Down", NULL, step_selection, FP_FLAME_STEP_CHILD },
    { "Left|KP_Left", NULL, step_selection, FP_FLAME_STEP_LEFT },
    { "Right|KP_Right", NULL, step_selection, FP_FLAME_STEP_RIGHT },
    { "Home|KP_Home", NULL, step_selection, FP_FLAME_STEP_FIRST },
    { "End|KP_End", NULL, step_selection, FP_FLAME_STEP_LAST },
    { "<Shift>Left", NULL, pan_sideways, -1 },
    { "<Shift>Right", NULL, pan_sideways, 1 },
    { "<Shift>Up", NULL, pan_rows, -1 },
    { "<Shift>Down", NULL, pan_rows, 1 },
    { "Return|KP_Enter", "flame.zoom-to-selection" },
    { "plus|equal|KP_Add|<Control>plus|<Control>equal", "flame.zoom-in" },
    { "minus|KP_Subtract|<Control>minus", "flame.zoom-out" },
    { "0|KP_0|<Control>0", "flame.reset" },
    { "BackSpace", "flame.back" },
    { "n", "flame.next-match" },
    { "<Shift>n", "flame.previous-match" },
    { "<Control>c", "flame.copy-name" },
    { "<Control><Shift>c", "flame.copy-stack" },
    { "Menu|<Shift>F10", "flame.menu" },
  };
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    {
      GtkShortcutTrigger *trigger = gtk_shortcut_trigger_parse_string (bindings[i].keys);
      gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (controller),
          bindings[i].action != NULL
              ? gtk_shortcut_new (trigger, gtk_named_action_new (bindings[i].action))
              : gtk_shortcut_new_with_arguments (
                  trigger, gtk_callback_action_new (bindings[i].func, NULL, NULL), "i",
                  bindings[i].argument));
    }
  return controller;
}

void
fp_flame_input_attach (FpFlameCanvas *canvas)
{
  Input *input = g_new0 (Input, 1);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll
      = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  GtkGesture *hold = gtk_gesture_long_press_new ();
  const gpointer controllers[] = { motion, scroll, click, drag, pinch, hold, create_shortcuts () };

  input->canvas = canvas;
  input->navigator = fp_flame_canvas_get_navigator (canvas);
  g_object_set_data_full (G_OBJECT (canvas), "fp-flame-input", input, g_free);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_gesture_single_set_touch_only (GTK_GESTURE_SINGLE (hold), TRUE);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), input);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), input);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), input);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), input);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), input);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), input);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), input);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), input);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), input);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), input);
  g_signal_connect_swapped (hold, "pressed", G_CALLBACK (show_menu_at), input);
  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (canvas), controllers[i]);
}
