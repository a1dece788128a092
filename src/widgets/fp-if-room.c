#include "widgets/fp-if-room.h"

struct _FpIfRoom
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (FpIfRoom, fp_if_room, ADW_TYPE_BIN)

/* It asks for no width, and lives on what expanding gives it. */
static void
fp_if_room_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  *minimum = *natural = 0;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    gtk_widget_measure (adw_bin_get_child (ADW_BIN (widget)), orientation, -1, minimum, natural,
                        NULL, NULL);
}

static void
fp_if_room_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *child = adw_bin_get_child (ADW_BIN (widget));
  int needed;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL, NULL, NULL);
  gtk_widget_set_child_visible (child, needed <= width);
  if (needed <= width)
    gtk_widget_allocate (child, width, height, baseline, NULL);
}

static void
fp_if_room_class_init (FpIfRoomClass *klass)
{
  GTK_WIDGET_CLASS (klass)->measure = fp_if_room_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = fp_if_room_size_allocate;
}

static void
fp_if_room_init (FpIfRoom *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
}
