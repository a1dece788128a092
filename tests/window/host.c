/* The real application, which also answers each command on its standard input with one line of
 * JSON; see run_command(). It quits when that input ends. */
#include "app/fp-application.h"
#include "app/fp-window.h"
#include "app/parts/fp-chooser.h"
#include "base/fp-json-writer.h"
#include "base/fp-locale.h"
#include "base/fp-shortage.h"
#include "fp-probe.h"
#include "paint/fp-names.h"
#include "widgets/flame/fp-flame-view.h"
#include "widgets/fp-formula-field.h"
#include "widgets/timeline/fp-time-graph.h"

#include <gdk/x11/gdkx.h>
#include <malloc.h>

static void
put_member (FpJsonWriter *json, const char *key, const char *text)
{
  if (text != NULL)
    fp_json_add_string (json, key, text);
}

/* GTK has no getter, but its check returns the real value when that is not the expected one. */
static void
put_accessible (FpJsonWriter *json,
                const char *key,
                GtkWidget *widget,
                GtkAccessibleProperty property)
{
  g_autofree char *value = NULL;

  if (gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), property))
    value = gtk_test_accessible_check_property (GTK_ACCESSIBLE (widget), property, "\1");
  put_member (json, key, value);
}

/* Asking the X server once for each widget would take most of a test's time. */
static struct
{
  GtkNative *native;
  int left, top;
} origin;

/* Turns a box in the widget's coordinates into one on the screen. */
static void
put_bounds (FpJsonWriter *json, GtkWidget *widget, const graphene_rect_t *box)
{
  GtkNative *native = gtk_widget_get_native (widget);
  Display *display = gdk_x11_display_get_xdisplay (gtk_widget_get_display (widget));
  const int scale = gtk_widget_get_scale_factor (widget);
  graphene_point_t corner = { 0 };
  double dx, dy;
  Window child;

  g_assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (native), &box->origin, &corner));
  gtk_native_get_surface_transform (native, &dx, &dy);
  if (origin.native != native)
    XTranslateCoordinates (display, gdk_x11_surface_get_xid (gtk_native_get_surface (native)),
                           DefaultRootWindow (display), 0, 0, &origin.left, &origin.top, &child);
  origin.native = native;
  fp_json_begin_array (json, "bounds");
  fp_json_add_int (json, NULL, lround (origin.left + (corner.x + dx) * scale));
  fp_json_add_int (json, NULL, lround (origin.top + (corner.y + dy) * scale));
  fp_json_add_int (json, NULL, lroundf (box->size.width * scale));
  fp_json_add_int (json, NULL, lroundf (box->size.height * scale));
  fp_json_end_array (json);
}

/* The frames on screen, as if they were widgets. */
static void
put_frames (FpJsonWriter *json, FpFlameView *view)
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
        fp_json_begin_object (json, NULL);
        put_member (json, "type", "frame");
        put_member (json, "text",
                    fp_node_get_label (fp_flame_layout_get_tree (layout), frames[i].node));
        put_bounds (json, GTK_WIDGET (view), &box);
        fp_json_end_object (json);
      }
}

typedef struct
{
  FpJsonWriter *json;
  GtkWidget *graph;
} BoxWriter;

/* A time graph's names, states and calls, likewise. */
static void
put_box (const char *title, const graphene_rect_t *box, gpointer user_data)
{
  const BoxWriter *writer = user_data;

  fp_json_begin_object (writer->json, NULL);
  put_member (writer->json, "type", "box");
  put_member (writer->json, "text", title);
  put_bounds (writer->json, writer->graph, box);
  fp_json_end_object (writer->json);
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

static void
put_widget (FpJsonWriter *json, GtkWidget *widget)
{
  g_autofree char *text = NULL;
  graphene_rect_t box;

  if (!gtk_widget_get_mapped (widget) || !gtk_widget_compute_bounds (widget, widget, &box)
      || box.size.width <= 0)
    return;
  text = read_text (widget);
  fp_json_begin_object (json, NULL);
  put_member (json, "type", G_OBJECT_TYPE_NAME (widget));
  put_member (json, "id", gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget)));
  put_member (json, "text", text);
  put_accessible (json, "name", widget, GTK_ACCESSIBLE_PROPERTY_LABEL);
  put_accessible (json, "description", widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
  fp_json_add_boolean (json, "sensitive", gtk_widget_is_sensitive (widget));
  fp_json_add_boolean (json, "checked",
                       gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_CHECKED);
  fp_json_add_boolean (json, "focused", gtk_widget_is_focus (widget));
  put_bounds (json, widget, &box);
  fp_json_begin_array (json, "children");
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    put_widget (json, child);
  if (FP_IS_FLAME_VIEW (widget))
    put_frames (json, FP_FLAME_VIEW (widget));
  if (FP_IS_TIME_GRAPH (widget))
    fp_time_graph_foreach_box (FP_TIME_GRAPH (widget), put_box, &(BoxWriter){ json, widget });
  fp_json_end_array (json);
  fp_json_end_object (json);
}

static void
print_screen (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  g_autoptr (GString) output = g_string_new (NULL);
  g_autoptr (FpJsonWriter) json = fp_json_writer_new (output);

  origin.native = NULL;
  fp_json_begin_array (json, NULL);
  for (const GList *item = windows; item != NULL; item = item->next)
    put_widget (json, item->data);
  fp_json_end_array (json);
  puts (output->str);
}

/* The linker sends the application's calls of these functions to their wrappers. */
#define WRAP(name) __typeof__ (name) __real_##name, __wrap_##name
WRAP (g_task_run_in_thread);
WRAP (adw_toast_overlay_add_toast);
WRAP (fp_choose);
WRAP (fp_choose_new_file);

static int n_tasks;
static int n_started_tasks;

static void
on_task_freed (gpointer data, GObject *task)
{
  g_atomic_int_add (&n_tasks, -1);
}

void
__wrap_g_task_run_in_thread (GTask *task, GTaskThreadFunc func)
{
  g_atomic_int_inc (&n_tasks);
  g_atomic_int_inc (&n_started_tasks);
  g_object_weak_ref (G_OBJECT (task), on_task_freed, NULL);
  __real_g_task_run_in_thread (task, func);
}

/* GTK's file chooser leaks, so most tests answer in its place: either each question as it waits, or
 * all of them in advance. */
static struct
{
  GWeakRef widget;
  char *title;
  gboolean wants_folder;
  FpChosenFunc chosen;
} question;
static char *standing_answer;
static char *standing_new_file;

static void
reply (const char *path)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&question.widget);

  g_assert_cmpint (g_file_test (path, G_FILE_TEST_IS_DIR), ==, question.wants_folder);
  g_clear_pointer (&question.title, g_free);
  question.chosen (widget, (const char *const[]){ path, NULL });
}

static void
put_question (GtkWidget *widget,
              const char *title,
              gboolean wants_folder,
              FpChosenFunc chosen,
              const char *answer)
{
  if (answer != NULL)
    {
      chosen (widget, (const char *const[]){ answer, NULL });
      return;
    }
  g_assert_null (question.title);
  g_weak_ref_set (&question.widget, widget);
  question.title = g_strdup (title);
  question.wants_folder = wants_folder;
  question.chosen = chosen;
}

static void
print_question (void)
{
  g_autoptr (GString) output = g_string_new (NULL);
  g_autoptr (FpJsonWriter) json = fp_json_writer_new (output);

  fp_json_add_string (json, NULL, question.title != NULL ? question.title : "");
  puts (output->str);
}

void
__wrap_fp_choose (GtkWidget *widget, FpChooserKind kind, const char *title, FpChosenFunc chosen)
{
  if (g_getenv ("FP_REAL_CHOOSER") != NULL)
    __real_fp_choose (widget, kind, title, chosen);
  else
    put_question (widget, title, kind == FP_CHOOSE_FOLDERS, chosen, standing_answer);
}

void
__wrap_fp_choose_new_file (GtkWidget *widget,
                           const char *title,
                           const char *name,
                           FpChosenFunc chosen)
{
  if (g_getenv ("FP_REAL_CHOOSER") != NULL)
    __real_fp_choose_new_file (widget, title, name, chosen);
  else
    put_question (widget, title, FALSE, chosen, standing_new_file);
}

/* For input that must take the same course however slow the machine is. */
static gboolean
ignores_time (void)
{
  return g_getenv ("FP_IGNORE_TIME") != NULL;
}

void
__wrap_adw_toast_overlay_add_toast (AdwToastOverlay *overlay, AdwToast *toast)
{
  if (ignores_time ())
    adw_toast_set_timeout (toast, 0);
  __real_adw_toast_overlay_add_toast (overlay, toast);
}

static GtkWindow *
get_window (void)
{
  return gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));
}

/* A slow load is a state of its own, which a test may want to see. */
static gboolean
is_working (void)
{
  GtkWindow *window = get_window ();

  return g_atomic_int_get (&n_tasks) > 0
         && (ignores_time () || !FP_IS_WINDOW (window)
             || !fp_loader_is_slow (fp_window_get_loader (FP_WINDOW (window))));
}

static gboolean
wake (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

/* GDK draws nothing until each resize that it asked for is confirmed. A window manager confirms
 * them all, but the bare X server is silent about one that changes nothing. */
static gboolean
confirm_size (gpointer window)
{
  Display *display = gdk_x11_display_get_xdisplay (gdk_display_get_default ());
  GdkSurface *surface = gtk_native_get_surface (window);
  XWindowAttributes now;

  if (surface == NULL || !gtk_widget_get_mapped (window))
    return G_SOURCE_CONTINUE;

  const Window id = gdk_x11_surface_get_xid (surface);
  XGetWindowAttributes (display, id, &now);
  XSendEvent (display, id, False, StructureNotifyMask,
              &(XEvent){ .xconfigure = { ConfigureNotify, .event = id, .window = id, .x = now.x,
                                         .y = now.y, .width = now.width, .height = now.height } });
  return G_SOURCE_CONTINUE;
}

/* Handles the input that was sent so far, and lays out each window. */
static void
await_frame (void)
{
  g_autolist (GtkWidget) windows = gtk_window_list_toplevels ();

  g_list_foreach (windows, (GFunc)(GCallback)g_object_ref, NULL);
  gdk_display_sync (gdk_display_get_default ());
  g_main_context_iteration (NULL, FALSE);
  while (XPending (gdk_x11_display_get_xdisplay (gdk_display_get_default ())))
    g_main_context_iteration (NULL, FALSE);
  for (const GList *item = windows; item != NULL; item = item->next)
    if (gtk_widget_get_mapped (item->data))
      {
        g_autoptr (GdkFrameClock) clock = g_object_ref (gtk_widget_get_frame_clock (item->data));
        const gint64 frame = gdk_frame_clock_get_frame_counter (clock);
        const guint timer = g_timeout_add_seconds (2, confirm_size, item->data);

        gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
        while (gtk_widget_get_mapped (item->data)
               && gdk_frame_clock_get_frame_counter (clock) == frame)
          g_main_context_iteration (NULL, TRUE);
        g_source_remove (timer);
      }
}

/* A result changes the layout, and a layout can start a job: so two frames pass with neither. */
static void
come_to_rest (void)
{
  const guint timer = g_timeout_add (10, wake, NULL);

  for (int n_quiet = 0; n_quiet < 2;)
    {
      const int n_before = g_atomic_int_get (&n_started_tasks);
      const gboolean was_working = is_working ();

      while (is_working ())
        g_main_context_iteration (NULL, TRUE);
      await_frame ();
      n_quiet = was_working || g_atomic_int_get (&n_started_tasks) != n_before ? 0 : n_quiet + 1;
    }
  g_source_remove (timer);
}

/* A chooser ignores the answer until it has looked at the path, so it must be repeated. An Enter
 * key that came just too late would press a button in the window behind. */
static void
answer_chooser (const char *path)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (GTK_IS_FILE_CHOOSER_DIALOG (item->data) && gtk_widget_get_mapped (item->data))
      {
        if (*path != '\0')
          gtk_editable_set_text (GTK_EDITABLE (gtk_window_get_focus (item->data)), path);
        else
          gtk_dialog_response (item->data, GTK_RESPONSE_ACCEPT);
      }
}

static gboolean
close_popovers (GtkWidget *widget)
{
  gboolean any = GTK_IS_POPOVER (widget);

  if (!gtk_widget_get_mapped (widget))
    return FALSE;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    any |= close_popovers (child);
  if (GTK_IS_POPOVER (widget))
    gtk_popover_popdown (GTK_POPOVER (widget));
  return any;
}

/* Menus go first, as they do for a user who clicks Close. GTK 4.8's gtk_window_destroy() forgets a
 * tooltip that is due over the window, but not one that is due over its popover. */
static void
close_window (GtkWindow *window)
{
  g_autoptr (GtkWindow) held = g_object_ref (window);

  if (close_popovers (GTK_WIDGET (held)))
    await_frame ();
  gtk_window_close (held);
}

static void
close_dialogs (void)
{
  g_autolist (GtkWidget) windows = gtk_window_list_toplevels ();

  g_list_foreach (windows, (GFunc)(GCallback)g_object_ref, NULL);
  for (const GList *item = windows; item != NULL; item = item->next)
    if (!FP_IS_WINDOW (item->data))
      close_window (item->data);
}

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes (void);
#endif

static void
count_released (gpointer is_done)
{
  g_atomic_int_set ((int *)is_done, TRUE);
  g_main_context_wakeup (NULL);
}

/* After the worker that frees large things has caught up. */
static gsize
count_live_bytes (void)
{
  int is_done = FALSE;

  fp_release_later (&is_done, count_released);
  while (!g_atomic_int_get (&is_done))
    g_main_context_iteration (NULL, TRUE);
#ifdef __SANITIZE_ADDRESS__
  return __sanitizer_get_current_allocated_bytes ();
#else
  return mallinfo2 ().uordblks + mallinfo2 ().hblkhd;
#endif
}

static void
act (const char *command, const char *argument)
{
  GtkWidget *window = GTK_WIDGET (get_window ());

  if (g_str_equal (command, "rest"))
    come_to_rest ();
  else if (g_str_equal (command, "choose"))
    answer_chooser (argument);
  else if (g_str_equal (command, "reply"))
    reply (argument);
  else if (g_str_equal (command, "close-dialogs"))
    close_dialogs ();
  else if (g_str_equal (command, "answer"))
    {
      g_free (standing_answer);
      standing_answer = g_strdup (argument);
    }
  else if (g_str_equal (command, "save-as"))
    {
      g_free (standing_new_file);
      standing_new_file = g_strdup (argument);
    }
  else if (g_str_equal (command, "open"))
    gtk_widget_activate_action (window, "win.open-path", "^ay", argument);
  else if (g_str_equal (command, "page"))
    gtk_widget_activate_action (window, "win.page", "s", argument);
  else if (g_str_equal (command, "do"))
    gtk_widget_activate_action (window, argument, NULL);
  else if (g_str_equal (command, "replace-window"))
    {
      g_application_activate (g_application_get_default ());
      close_window (GTK_WINDOW (window));
    }
  else
    g_error ("No such command: %s", command);
}

/* A line is a word, a space and an argument. */
static gboolean
run_command (GIOChannel *input, GIOCondition condition, gpointer application)
{
  g_autofree char *line = NULL;
  g_auto (GStrv) words = NULL;
  gsize end;

  if (g_io_channel_read_line (input, &line, NULL, &end, NULL) != G_IO_STATUS_NORMAL)
    {
      g_action_group_activate_action (application, "quit", NULL);
      return G_SOURCE_REMOVE;
    }
  line[end] = '\0';
  words = g_strsplit (line, " ", 2);
  if (g_str_equal (words[0], "screen"))
    print_screen ();
  else if (g_str_equal (words[0], "question"))
    print_question ();
  else if (g_str_equal (words[0], "heap"))
    printf ("%zu\n", count_live_bytes ());
  else
    {
      act (words[0], words[1]);
      puts ("null");
    }
  fflush (stdout);
  return G_SOURCE_CONTINUE;
}

static void
on_startup (GApplication *application)
{
  g_autoptr (GIOChannel) input = g_io_channel_unix_new (STDIN_FILENO);
  GtkSettings *settings = gtk_settings_get_default ();

  /* Most tests go without what moves, as they need not wait for it then. */
  if (g_getenv ("FP_ANIMATIONS") == NULL)
    g_object_set (settings, "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE, NULL);
  /* Random input must not reach the links in About, which start a browser, or a window's Close
   * button. It can also select text in a hidden GtkText, which then warns that it still blinks. */
  if (g_getenv ("FP_RANDOM_INPUT") != NULL)
    {
      g_action_map_remove_action (G_ACTION_MAP (application), "about");
      g_object_set (settings, "gtk-decoration-layout", ":", "gtk-cursor-blink", FALSE, NULL);
    }
  g_io_channel_set_encoding (input, NULL, NULL);
  g_io_channel_set_line_term (input, "\n", 1);
  g_io_add_watch_full (input, GDK_PRIORITY_REDRAW, G_IO_IN | G_IO_HUP, run_command, application,
                       NULL);
}

/* Every warning is fatal but one. GTK counts the presses on each widget to draw it as :active, and
 * its handle_pointing_event() takes a press back both when a popup grabs the pointer and when the
 * button comes up. No application can reach that count, and it stops at zero. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer data)
{
  for (gsize i = 0; i < n_fields; i++)
    if (g_str_equal (fields[i].key, "MESSAGE") && fields[i].length < 0
        && g_str_has_prefix (fields[i].value, "Broken accounting of active state"))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default (level, fields, n_fields, data);
}

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

/* A fatal warning then comes with its stack. */
const char *
__asan_default_options (void)
{
  return "handle_sigtrap=1";
}

/* GLib abandons its first table of quarks on purpose when it outgrows it. Its stack is too short
 * for a suppression, so what libraries allocate before main() is not watched. */
__attribute__ ((section (".preinit_array"), used)) static void (*const stop_watching) (void)
    = __lsan_disable;

__attribute__ ((constructor)) static void
watch_again (void)
{
  __lsan_enable ();
}

/* GTK 4.8 now and then leaks an input event, again with too short a stack for a suppression: 352
 * bytes in 4 blocks for a motion during a drag. The application never takes a reference to one. */
__attribute__ ((visibility ("default"))) GTypeInstance *
g_type_create_instance (GType type)
{
  static __typeof__ (g_type_create_instance) *create;

  /* The first call comes before any thread starts. */
  if (create == NULL)
    create = dlsym (RTLD_NEXT, "g_type_create_instance");

  GTypeInstance *instance = create (type);
  if (g_str_equal (g_type_name (G_TYPE_FUNDAMENTAL (type)), "GdkEvent"))
    __lsan_ignore_object (instance);
  return instance;
}

/* A paste from an empty clipboard leaks its task, 219 bytes in 3 blocks: GTK 4.8's
 * gdk_clipboard_read_value_got_stream() keeps it after an error. */
#undef g_task_set_source_tag
__attribute__ ((visibility ("default"))) void
g_task_set_source_tag (GTask *task, gpointer tag)
{
  __typeof__ (g_task_set_source_tag) *set = dlsym (RTLD_NEXT, "g_task_set_source_tag");

  set (task, tag);
  if (tag == (gpointer)gdk_clipboard_read_text_async)
    __lsan_ignore_object (task);
}
#endif

int
main (int argc, char **argv)
{
  g_autoptr (FpApplication) application = NULL;

  g_log_set_writer_func (write_log, NULL, NULL);
  fp_locale_init ();
  fp_shortage_watch ("flamepath", fp_jobs_fail_all);
  application = fp_application_new ();
  g_signal_connect_after (application, "startup", G_CALLBACK (on_startup), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
