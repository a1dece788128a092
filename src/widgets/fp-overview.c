#include "config.h"

#include "widgets/fp-overview.h"

#include "base/fp-text.h"
#include "paint/fp-overview-paint.h"
#include "paint/fp-time-graph-axis.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

#define GRAB_DISTANCE 6
#define DRAG_THRESHOLD 3
#define KEY_STEPS 10 /* to move a selection by its own length */

typedef enum
{
  PART_OUTSIDE,
  PART_START,
  PART_END,
  PART_INSIDE
} Part;

struct _FpOverview
{
  GtkWidget parent_instance;
  FpActivity *activity;
  FpRange selection;
  Part grabbed;
  FpRange selection_at_grab;
  gboolean dragging;
};

G_DEFINE_FINAL_TYPE (FpOverview, fp_overview, GTK_TYPE_WIDGET)

static guint selection_changed_signal;

static FpOverviewScene
get_scene (FpOverview *self)
{
  return (FpOverviewScene){
    .activity = self->activity,
    .palette = fp_theme_get_palette (),
    .selection = self->selection,
    .width = gtk_widget_get_width (GTK_WIDGET (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
  };
}

static gboolean
has_selection (const FpOverview *self)
{
  return self->selection.from != FP_TIME_MIN;
}

void
fp_overview_set_activity (FpOverview *self, const FpActivity *activity)
{
  g_free (self->activity);
  self->activity = g_memdup2 (activity, sizeof *activity);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

FpRange
fp_overview_get_selection (FpOverview *self)
{
  return self->selection;
}

void
fp_overview_set_selection (FpOverview *self, FpRange selection)
{
  self->selection = selection;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
select_between (FpOverview *self, FpTime a, FpTime b)
{
  if (a == b)
    return;
  fp_overview_set_selection (self, (FpRange){ MIN (a, b), MAX (a, b) });
  g_signal_emit (self, selection_changed_signal, 0);
}

static void
select_nothing (FpOverview *self)
{
  select_between (self, FP_TIME_MIN, FP_TIME_MAX);
}

/* It keeps its length, and stops at the ends of the recording. */
static void
select_moved (FpOverview *self, FpRange range, gint64 distance)
{
  const FpRange whole = self->activity->range;
  const gint64 shift = CLAMP (distance, whole.from - range.from, whole.to - range.to);

  select_between (self, range.from + shift, range.to + shift);
}

static Part
find_part (FpOverview *self, double x)
{
  const FpOverviewScene scene = get_scene (self);
  double after_start, before_end;

  if (self->activity == NULL || !has_selection (self))
    return PART_OUTSIDE;
  after_start = x - fp_overview_scene_get_x (&scene, self->selection.from);
  before_end = fp_overview_scene_get_x (&scene, self->selection.to) - x;
  if (MIN (fabs (after_start), fabs (before_end)) <= GRAB_DISTANCE)
    return after_start < before_end ? PART_START : PART_END;
  return after_start > 0 && before_end > 0 ? PART_INSIDE : PART_OUTSIDE;
}

static void
on_motion (FpOverview *self, double x, double y)
{
  static const char *const cursors[] = { [PART_OUTSIDE] = "text",
                                         [PART_START] = "ew-resize",
                                         [PART_END] = "ew-resize",
                                         [PART_INSIDE] = "grab" };

  if (!self->dragging)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursors[find_part (self, x)]);
}

static void
on_drag_begin (FpOverview *self, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->grabbed = find_part (self, x);
  self->selection_at_grab = self->selection;
}

static void
on_drag_update (FpOverview *self, double dx, double dy, GtkGestureDrag *gesture)
{
  const FpOverviewScene scene = get_scene (self);
  const FpRange before = self->selection_at_grab;
  FpTime start, now;
  double x;

  self->dragging |= fabs (dx) >= DRAG_THRESHOLD;
  if (self->activity == NULL || !self->dragging)
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  start = fp_overview_scene_get_time (&scene, x);
  now = fp_overview_scene_get_time (&scene, x + dx);
  if (self->grabbed == PART_INSIDE)
    select_moved (self, before, now - start);
  else
    select_between (self,
                    self->grabbed == PART_START ? before.to
                    : self->grabbed == PART_END ? before.from
                                                : start,
                    now);
}

static void
on_drag_end (FpOverview *self)
{
  if (!self->dragging && self->grabbed == PART_OUTSIDE)
    select_nothing (self);
  self->dragging = FALSE;
}

/* The parameter is how many steps the start and the end each move. */
static gboolean
nudge (GtkWidget *widget, GVariant *parameter, gpointer user_data)
{
  FpOverview *self = FP_OVERVIEW (widget);
  FpRange whole, range;
  gint64 step;
  int start_steps, end_steps;

  if (self->activity == NULL)
    return FALSE;
  g_variant_get (parameter, "(ii)", &start_steps, &end_steps);
  whole = self->activity->range;
  range = has_selection (self) ? self->selection : whole;
  step = MAX ((range.to - range.from) / KEY_STEPS, 1);
  if (start_steps == end_steps)
    select_moved (self, range, start_steps * step);
  else
    select_between (self, MAX (range.from + start_steps * step, whole.from),
                    MIN (range.to + end_steps * step, whole.to));
  return TRUE;
}

static gboolean
on_escape (GtkWidget *widget, GVariant *parameter, gpointer user_data)
{
  select_nothing (FP_OVERVIEW (widget));
  return TRUE;
}

static gboolean
fp_overview_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  FpOverview *self = FP_OVERVIEW (widget);
  const FpOverviewScene scene = get_scene (self);
  g_autofree char *time = NULL;
  g_autofree char *text = NULL;
  FpRange whole;
  gint64 offset;
  guint bin;

  if (self->activity == NULL || keyboard || self->dragging)
    return FALSE;
  whole = self->activity->range;
  offset = fp_overview_scene_get_time (&scene, x) - whole.from;
  bin = MIN ((double)offset / MAX (whole.to - whole.from, 1) * FP_ACTIVITY_N_BINS,
             FP_ACTIVITY_N_BINS - 1);
  time = fp_ruler_format (offset, whole.to - whole.from,
                          (whole.to - whole.from) / MAX (scene.width, 1));
  text = self->activity->lost[bin] ? g_strdup_printf (_ ("%s: the tracer lost events here"), time)
                                   : g_strdup (time);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
fp_overview_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const FpOverviewScene scene = get_scene (FP_OVERVIEW (widget));
  g_autoptr (PangoLayout) text = NULL;
  cairo_t *cr;

  if (scene.activity == NULL)
    return;
  text = gtk_widget_create_pango_layout (widget, "0");
  cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, scene.width, scene.height));
  fp_overview_paint (&scene, cr, text);
  cairo_destroy (cr);
}

static void
fp_overview_finalize (GObject *object)
{
  g_free (FP_OVERVIEW (object)->activity);
  G_OBJECT_CLASS (fp_overview_parent_class)->finalize (object);
}

static void
fp_overview_class_init (FpOverviewClass *klass)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    int start_steps;
    int end_steps;
  } nudges[] = {
    { GDK_KEY_Left, 0, -1, -1 },
    { GDK_KEY_Right, 0, 1, 1 },
    { GDK_KEY_Left, GDK_CONTROL_MASK, -1, 0 },
    { GDK_KEY_Right, GDK_CONTROL_MASK, 1, 0 },
    { GDK_KEY_Left, GDK_SHIFT_MASK, 0, -1 },
    { GDK_KEY_Right, GDK_SHIFT_MASK, 0, 1 },
    { GDK_KEY_plus, 0, 1, -1 },
    { GDK_KEY_equal, 0, 1, -1 },
    { GDK_KEY_minus, 0, -1, 1 },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fp_overview_finalize;
  widget_class->snapshot = fp_overview_snapshot;
  widget_class->query_tooltip = fp_overview_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "overview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  for (guint i = 0; i < G_N_ELEMENTS (nudges); i++)
    gtk_widget_class_add_binding (widget_class, nudges[i].key, nudges[i].modifiers, nudge, "(ii)",
                                  nudges[i].start_steps, nudges[i].end_steps);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
  selection_changed_signal = g_signal_new ("selection-changed", FP_TYPE_OVERVIEW, G_SIGNAL_RUN_LAST,
                                           0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
fp_overview_init (FpOverview *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->selection = FP_RANGE_ALL;
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, motion);
  fp_theme_watch (self, G_CALLBACK (gtk_widget_queue_draw));
}
