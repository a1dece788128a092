#include "app/fp-warm-up.h"

#define KEY "warm-up"
#define SLICE_MICROSECONDS 4000

/* The window owns this. */
typedef struct
{
  GQueue widgets;   /* still to visit */
  GPtrArray *icons; /* the theme remembers an icon only while it is in use */
  guint idle;
} WarmUp;

static void
warm_up_free (gpointer data)
{
  g_autofree WarmUp *self = data;

  g_clear_handle_id (&self->idle, g_source_remove);
  g_queue_clear_full (&self->widgets, g_object_unref);
  g_ptr_array_unref (self->icons);
}

/* An icon's file is read when it is first drawn. */
static void
load_icon (WarmUp *self, GtkWidget *image, const char *name, int size)
{
  g_autoptr (GtkSnapshot) snapshot = gtk_snapshot_new ();
  /* As GtkImage asks for it, or the theme would take it for another. */
  g_autoptr (GIcon) themed = g_themed_icon_new (name);
  GtkIconPaintable *icon = gtk_icon_theme_lookup_by_gicon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (image)), themed, size,
      gtk_widget_get_scale_factor (image), gtk_widget_get_direction (image), 0);

  gdk_paintable_snapshot (GDK_PAINTABLE (icon), snapshot, size, size);
  g_ptr_array_add (self->icons, icon);
}

static void
visit (WarmUp *self, GtkWidget *widget)
{
  int size = 0;

  if (gtk_widget_get_root (widget) == NULL || GTK_IS_POPOVER (widget))
    return;
  if (GTK_IS_LABEL (widget) || GTK_IS_IMAGE (widget))
    gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, -1, &size, NULL, NULL, NULL);
  if (GTK_IS_IMAGE (widget) && size > 0 && gtk_image_get_icon_name (GTK_IMAGE (widget)) != NULL)
    load_icon (self, widget, gtk_image_get_icon_name (GTK_IMAGE (widget)), size);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    g_queue_push_tail (&self->widgets, g_object_ref (child));
}

static gboolean
visit_some (gpointer data)
{
  WarmUp *self = data;
  const gint64 end = g_get_monotonic_time () + SLICE_MICROSECONDS;

  while (self->widgets.length > 0 && g_get_monotonic_time () < end)
    {
      g_autoptr (GtkWidget) widget = g_queue_pop_head (&self->widgets);
      visit (self, widget);
    }
  if (self->widgets.length == 0)
    self->idle = 0;
  return self->idle != 0;
}

static void
start (GtkWidget *window)
{
  WarmUp *self = g_new0 (WarmUp, 1);

  self->icons = g_ptr_array_new_with_free_func (g_object_unref);
  self->idle = g_idle_add_full (G_PRIORITY_LOW, visit_some, self, NULL);
  visit (self, window);
  g_object_set_data_full (G_OBJECT (window), KEY, self, warm_up_free);
}

static void
stop (GObject *window)
{
  g_object_set_data (window, KEY, NULL);
}

void
fp_warm_up_attach (GtkWidget *window)
{
  g_signal_connect (window, "map", G_CALLBACK (start), NULL);
  g_signal_connect (window, "unmap", G_CALLBACK (stop), NULL);
}
