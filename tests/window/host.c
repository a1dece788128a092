/* The real application, which also answers each line on its standard input with one line of JSON
 * that lists the widgets on screen. It quits when that input ends. */
#include "app/fp-application.h"
#include "base/fp-locale.h"
#include "paint/fp-names.h"
#include "widgets/fp-flame-view.h"
#include "widgets/fp-formula-field.h"
#include "widgets/fp-time-graph.h"

#include <gdk/x11/gdkx.h>
#include <glib-unix.h>
#include <yajl/yajl_gen.h>

static void
put_text (yajl_gen json, const char *text)
{
  yajl_gen_string (json, (const unsigned char *)text, strlen (text));
}

static void
put_member (yajl_gen json, const char *key, const char *text)
{
  if (text != NULL)
    {
      put_text (json, key);
      put_text (json, text);
    }
}

static void
put_flag (yajl_gen json, const char *key, gboolean value)
{
  put_text (json, key);
  yajl_gen_bool (json, value);
}

/* GTK has no getter, but its check returns the real value when that is not the expected one. */
static void
put_accessible (yajl_gen json, const char *key, GtkWidget *widget, GtkAccessibleProperty property)
{
  g_autofree char *value = NULL;

  if (gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), property))
    value = gtk_test_accessible_check_property (GTK_ACCESSIBLE (widget), property, "\1");
  put_member (json, key, value);
}

/* Turns a box in the widget's coordinates into one on the screen. */
static void
put_bounds (yajl_gen json, GtkWidget *widget, const graphene_rect_t *box)
{
  GtkNative *native = gtk_widget_get_native (widget);
  Display *display = gdk_x11_display_get_xdisplay (gtk_widget_get_display (widget));
  const int scale = gtk_widget_get_scale_factor (widget);
  graphene_point_t corner = { 0 };
  double dx, dy;
  int left, top;
  Window child;

  g_assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (native), &box->origin, &corner));
  gtk_native_get_surface_transform (native, &dx, &dy);
  XTranslateCoordinates (display, gdk_x11_surface_get_xid (gtk_native_get_surface (native)),
                         DefaultRootWindow (display), 0, 0, &left, &top, &child);
  put_text (json, "bounds");
  yajl_gen_array_open (json);
  yajl_gen_integer (json, lround (left + (corner.x + dx) * scale));
  yajl_gen_integer (json, lround (top + (corner.y + dy) * scale));
  yajl_gen_integer (json, lroundf (box->size.width * scale));
  yajl_gen_integer (json, lroundf (box->size.height * scale));
  yajl_gen_array_close (json);
}

/* The frames on screen, as if they were widgets. */
static void
put_frames (yajl_gen json, FpFlameView *view)
{
  const FpFlameLayout *layout = fp_flame_view_get_layout (view);
  guint32 n_frames = 0;
  const FpFlameFrame *frames
      = layout != NULL ? fp_flame_layout_get_frames (layout, &n_frames) : NULL;
  graphene_rect_t box;

  /* Even a frame far narrower than a pixel has one, and a large trace has 100,000 of those. */
  for (guint32 i = 0; i < n_frames; i++)
    if (fp_flame_view_get_node_bounds (view, frames[i].node, &box) && box.size.width > 1)
      {
        yajl_gen_map_open (json);
        put_member (json, "type", "frame");
        put_member (json, "text",
                    fp_node_get_label (fp_flame_layout_get_tree (layout), frames[i].node));
        put_bounds (json, GTK_WIDGET (view), &box);
        yajl_gen_map_close (json);
      }
}

typedef struct
{
  yajl_gen json;
  GtkWidget *graph;
} BoxWriter;

/* A time graph's names, states and calls, likewise. */
static void
put_box (const char *title, const graphene_rect_t *box, gpointer user_data)
{
  const BoxWriter *writer = user_data;

  yajl_gen_map_open (writer->json);
  put_member (writer->json, "type", "box");
  put_member (writer->json, "text", title);
  put_bounds (writer->json, writer->graph, box);
  yajl_gen_map_close (writer->json);
}

static char *
read_text (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    return g_strdup (gtk_label_get_text (GTK_LABEL (widget)));
  if (GTK_IS_EDITABLE (widget))
    return g_strdup (gtk_editable_get_text (GTK_EDITABLE (widget)));
  if (GTK_IS_WINDOW (widget))
    return g_strdup (gtk_window_get_title (GTK_WINDOW (widget)));
  if (FP_IS_FORMULA_FIELD (widget))
    return fp_formula_field_describe (FP_FORMULA_FIELD (widget));
  if (FP_IS_FLAME_VIEW (widget))
    return fp_flame_view_describe (FP_FLAME_VIEW (widget));
  if (FP_IS_TIME_GRAPH (widget))
    return fp_time_graph_describe (FP_TIME_GRAPH (widget));
  return NULL;
}

/* The items of a submenu that is sliding in are not yet where their bounds say. */
static gboolean
is_sliding_menu (GtkWidget *widget)
{
  return GTK_IS_STACK (widget) && gtk_stack_get_transition_running (GTK_STACK (widget))
         && gtk_widget_get_ancestor (widget, GTK_TYPE_POPOVER_MENU) != NULL;
}

static void
put_widget (yajl_gen json, GtkWidget *widget)
{
  g_autofree char *text = NULL;
  graphene_rect_t box;

  if (!gtk_widget_get_mapped (widget) || !gtk_widget_compute_bounds (widget, widget, &box)
      || box.size.width <= 0 || is_sliding_menu (widget))
    return;
  text = read_text (widget);
  yajl_gen_map_open (json);
  put_member (json, "type", G_OBJECT_TYPE_NAME (widget));
  put_member (json, "id", gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget)));
  put_member (json, "text", text);
  put_accessible (json, "name", widget, GTK_ACCESSIBLE_PROPERTY_LABEL);
  put_accessible (json, "description", widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
  put_flag (json, "sensitive", gtk_widget_is_sensitive (widget));
  put_flag (json, "checked", gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_CHECKED);
  put_flag (json, "focused", gtk_widget_is_focus (widget));
  put_bounds (json, widget, &box);
  put_text (json, "children");
  yajl_gen_array_open (json);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    put_widget (json, child);
  if (FP_IS_FLAME_VIEW (widget))
    put_frames (json, FP_FLAME_VIEW (widget));
  if (FP_IS_TIME_GRAPH (widget))
    fp_time_graph_foreach_box (FP_TIME_GRAPH (widget), put_box, &(BoxWriter){ json, widget });
  yajl_gen_array_close (json);
  yajl_gen_map_close (json);
}

static gboolean
on_request (int fd, GIOCondition condition, gpointer application)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  const unsigned char *output;
  yajl_gen json;
  size_t length;
  char newline;

  if (read (fd, &newline, 1) != 1)
    {
      g_action_group_activate_action (application, "quit", NULL);
      return G_SOURCE_REMOVE;
    }
  json = yajl_gen_alloc (NULL);
  yajl_gen_array_open (json);
  for (const GList *item = windows; item != NULL; item = item->next)
    put_widget (json, item->data);
  yajl_gen_array_close (json);
  yajl_gen_get_buf (json, &output, &length);
  g_print ("%s\n", output);
  yajl_gen_free (json);
  return G_SOURCE_CONTINUE;
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks on purpose when it outgrows it. Its stack is too short
 * for a suppression, so what libraries allocate before main() is not watched. */
__attribute__ ((section (".preinit_array"), used)) static void (*const stop_watching) (void)
    = __lsan_disable;

__attribute__ ((constructor)) static void
watch_again (void)
{
  __lsan_enable ();
}
#endif

int
main (int argc, char **argv)
{
  g_autoptr (FpApplication) application = NULL;

  fp_locale_init ();
  application = fp_application_new ();
  g_unix_fd_add_full (GDK_PRIORITY_REDRAW, STDIN_FILENO, G_IO_IN | G_IO_HUP, on_request,
                      application, NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
