#include "widgets/fp-side-by-side.h"

#define SPACING 12

struct _FpSideBySide
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (FpSideBySide, fp_side_by_side, GTK_TYPE_WIDGET)

typedef struct
{
  GtkWidget *children[2];
  GtkAllocation boxes[2];
  gboolean is_row;
  int least_width;
  int row_width;
  int height;
} Plan;

/* A negative width is as much as a row needs. */
static Plan
make_plan (GtkWidget *widget, int width)
{
  Plan plan = { { gtk_widget_get_first_child (widget), gtk_widget_get_last_child (widget) } };
  GtkAllocation *boxes = plan.boxes;

  for (guint i = 0; i < 2; i++)
    {
      int least;

      gtk_widget_measure (plan.children[i], GTK_ORIENTATION_HORIZONTAL, -1, &least, &boxes[i].width,
                          NULL, NULL);
      plan.least_width = MAX (plan.least_width, least);
    }
  plan.row_width = boxes[0].width + SPACING + boxes[1].width;
  plan.is_row = width < 0 || width >= plan.row_width;
  if (plan.is_row)
    boxes[!gtk_widget_get_hexpand (plan.children[0])].width += MAX (width - plan.row_width, 0);
  else
    boxes[0].width = boxes[1].width = MAX (width, plan.least_width);
  for (guint i = 0; i < 2; i++)
    gtk_widget_measure (plan.children[i], GTK_ORIENTATION_VERTICAL, boxes[i].width,
                        &boxes[i].height, NULL, NULL, NULL);
  if (plan.is_row)
    boxes[1].x = boxes[0].width + SPACING;
  else
    boxes[1].y = boxes[0].height + SPACING;
  plan.height = MAX (boxes[0].height, boxes[1].y + boxes[1].height);
  return plan;
}

static GtkSizeRequestMode
fp_side_by_side_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
fp_side_by_side_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  const gboolean is_height = orientation == GTK_ORIENTATION_VERTICAL;
  const Plan plan = make_plan (widget, is_height ? for_size : -1);

  *minimum = is_height ? plan.height : plan.least_width;
  *natural = is_height ? plan.height : plan.row_width;
}

static void
fp_side_by_side_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  Plan plan = make_plan (widget, width);

  for (guint i = 0; i < 2; i++)
    {
      if (plan.is_row)
        plan.boxes[i].height = MAX (height, plan.height);
      gtk_widget_size_allocate (plan.children[i], &plan.boxes[i], -1);
    }
}

static void
fp_side_by_side_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (fp_side_by_side_parent_class)->dispose (object);
}

static void
fp_side_by_side_class_init (FpSideBySideClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_side_by_side_dispose;
  widget_class->get_request_mode = fp_side_by_side_get_request_mode;
  widget_class->measure = fp_side_by_side_measure;
  widget_class->size_allocate = fp_side_by_side_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
fp_side_by_side_init (FpSideBySide *self)
{
}
