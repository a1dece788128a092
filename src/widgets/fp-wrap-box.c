#include "widgets/fp-wrap-box.h"

#define DEFAULT_SPACING 6

struct _FpWrapBox
{
  GtkWidget parent_instance;
  int spacing;
  gboolean squeezes;
};

G_DEFINE_FINAL_TYPE (FpWrapBox, fp_wrap_box, GTK_TYPE_WIDGET)

enum
{
  PROP_SPACING = 1,
  PROP_SQUEEZES
};

/* Of GtkRequestedSize, with the child as its data. */
static GArray *
measure_children (GtkWidget *widget)
{
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (GtkRequestedSize));

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        GtkRequestedSize size = { child };

        gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &size.minimum_size,
                            &size.natural_size, NULL, NULL);
        g_array_append_val (sizes, size);
      }
  return sizes;
}

/* How many of the `n` children go in one line: at least one. */
static guint
count_line (const FpWrapBox *self, const GtkRequestedSize *sizes, guint n, int width)
{
  for (guint i = 0; i < n; i++)
    {
      width -= self->squeezes ? sizes[i].minimum_size : sizes[i].natural_size;
      if (width < 0)
        return MAX (i, 1);
      width -= self->spacing;
    }
  return n;
}

/* Leaves each child's width in its minimum_size. */
static void
share_line (const FpWrapBox *self, GtkRequestedSize *sizes, guint n, int width)
{
  int spare = width - self->spacing * (int)(n - 1);
  int n_expanding = 0;

  for (guint i = 0; i < n; i++)
    {
      spare -= sizes[i].minimum_size;
      n_expanding
          += n == 1 || gtk_widget_compute_expand (sizes[i].data, GTK_ORIENTATION_HORIZONTAL);
    }
  spare = gtk_distribute_natural_allocation (MAX (spare, 0), n, sizes);
  for (guint i = 0; i < n && n_expanding > 0; i++)
    if (n == 1 || gtk_widget_compute_expand (sizes[i].data, GTK_ORIENTATION_HORIZONTAL))
      {
        const int share = spare / n_expanding--;

        sizes[i].minimum_size += share;
        spare -= share;
      }
}

static int
measure_line (const GtkRequestedSize *sizes, guint n)
{
  int height = 0;

  for (guint i = 0; i < n; i++)
    {
      int least;

      gtk_widget_measure (sizes[i].data, GTK_ORIENTATION_VERTICAL, sizes[i].minimum_size, &least,
                          NULL, NULL, NULL);
      height = MAX (height, least);
    }
  return height;
}

static void
place_line (FpWrapBox *self, const GtkRequestedSize *sizes, guint n, const GtkAllocation *line)
{
  const gboolean is_mirrored = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  int start = 0;

  for (guint i = 0; i < n; i++)
    {
      const int width = sizes[i].minimum_size;
      const GtkAllocation box
          = { is_mirrored ? line->width - start - width : start, line->y, width, line->height };

      gtk_widget_size_allocate (sizes[i].data, &box, -1);
      start += width + self->spacing;
    }
}

/* Returns the height needed. Given a `height` that is not negative, it also places the children. */
static int
lay_out (FpWrapBox *self, int width, int height)
{
  g_autoptr (GArray) children = measure_children (GTK_WIDGET (self));
  int top = 0;

  for (guint first = 0, n; first < children->len; first += n)
    {
      GtkRequestedSize *sizes = &g_array_index (children, GtkRequestedSize, first);

      n = count_line (self, sizes, children->len - first, width);
      share_line (self, sizes, n, width);

      const int needed = measure_line (sizes, n);
      if (height >= 0)
        place_line (
            self, sizes, n,
            &(GtkAllocation){ 0, top, width, n == children->len ? MAX (height, needed) : needed });
      top += needed + self->spacing;
    }
  return MAX (top - self->spacing, 0);
}

static GtkSizeRequestMode
fp_wrap_box_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
fp_wrap_box_measure (GtkWidget *widget,
                     GtkOrientation orientation,
                     int for_size,
                     int *minimum,
                     int *natural,
                     int *minimum_baseline,
                     int *natural_baseline)
{
  FpWrapBox *self = FP_WRAP_BOX (widget);
  g_autoptr (GArray) children = measure_children (widget);

  *minimum = *natural = 0;
  for (guint i = 0; i < children->len; i++)
    {
      const GtkRequestedSize *size = &g_array_index (children, GtkRequestedSize, i);

      *minimum = MAX (*minimum, size->minimum_size);
      *natural += size->natural_size + (i > 0 ? self->spacing : 0);
    }
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = lay_out (self, for_size >= 0 ? for_size : *natural, -1);
}

static void
fp_wrap_box_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (FP_WRAP_BOX (widget), width, height);
}

static void
fp_wrap_box_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FpWrapBox *self = FP_WRAP_BOX (object);

  if (id == PROP_SPACING)
    self->spacing = g_value_get_int (value);
  else
    self->squeezes = g_value_get_boolean (value);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
fp_wrap_box_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (fp_wrap_box_parent_class)->dispose (object);
}

static void
fp_wrap_box_class_init (FpWrapBoxClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = fp_wrap_box_dispose;
  object_class->set_property = fp_wrap_box_set_property;
  widget_class->get_request_mode = fp_wrap_box_get_request_mode;
  widget_class->measure = fp_wrap_box_measure;
  widget_class->size_allocate = fp_wrap_box_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  g_object_class_install_property (
      object_class, PROP_SPACING,
      g_param_spec_int ("spacing", NULL, NULL, 0, G_MAXINT, DEFAULT_SPACING, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_SQUEEZES,
      g_param_spec_boolean ("squeezes", NULL, NULL, FALSE, G_PARAM_WRITABLE));
}

static void
fp_wrap_box_init (FpWrapBox *self)
{
  self->spacing = DEFAULT_SPACING;
}
