#include "config.h"

#include "app/fp-window-private.h"
#include "app/parts/fp-chooser.h"
#include "app/parts/fp-ui.h"
#include "export/fp-callgrind-export.h"
#include "export/fp-output.h"
#include "export/fp-overwrite.h"
#include "paint/fp-heading.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

#define ACTIONS_KEY "fp-export-actions"
#define PENDING_KEY "fp-export-pending" /* what the chooser is open for */

/* Each is an action's name and a file's extension. */
static const char *const extensions[] = {
  [FP_EXPORT_SVG] = "svg",     [FP_EXPORT_PNG] = "png",       [FP_EXPORT_PDF] = "pdf",
  [FP_EXPORT_CSV] = "csv",     [FP_EXPORT_FOLDED] = "folded", [FP_EXPORT_CALLGRIND] = "callgrind",
  [FP_EXPORT_CHROME] = "json",
};

/* What a window has read, and no export may replace. */
typedef struct
{
  FpRecording *recording;
  char *round_trip_file; /* or NULL */
} Input;

typedef struct
{
  FpExport *export;
  GFile *file;
  GArray *inputs;
  gboolean has_estimates;
  GWeakRef window;
  GApplication *application; /* held, so that closing the window does not cut the file short */
} Request;

static char *
make_heading (FpWindow *window, const FpExport *export)
{
  FpViewState *state = fp_window_get_state (window);
  g_autofree char *baseline = fp_window_describe_baseline (window);
  FpHeading heading = { export->title, fp_view_state_get_recording (state),
                        fp_view_state_get_range (state), export->draws_path ? export->path : NULL };

  if (export->time_model != NULL)
    heading.range = export->time_picture.range;
  else if (export->layout != NULL)
    {
      heading.metric = fp_flame_layout_get_metric (export->layout);
      if (heading.path != NULL)
        heading.range = heading.path->range;
      if (fp_flame_layout_get_comparison (export->layout) != NULL)
        heading.baseline = baseline;
    }
  return fp_heading_format (&heading);
}

static FpExport *
ask_page (FpWindow *window)
{
  FpViewState *state = fp_window_get_state (window);
  FpPage *page = fp_window_get_page (window);
  FpExport *export = g_new0 (FpExport, 1);

  if (fp_view_state_get_recording (state) == NULL || FP_PAGE_GET_CLASS (page)->offer == NULL)
    return export;
  export->title = g_strdup (fp_loader_get_open_name (fp_window_get_loader (window)));
  export->metric = fp_metric_ref (fp_view_state_get_metric (state));
  export->search = g_strdup (fp_view_state_get_search (state));
  export->search_is_regex = fp_view_state_get_search_is_regex (state);
  export->time_picture.palette = export->clock_picture.palette = fp_theme_get_palette ();
  FP_PAGE_GET_CLASS (page)->offer (page, export);
  return export;
}

static void
clear_input (gpointer data)
{
  Input *input = data;

  fp_recording_unref (input->recording);
  g_free (input->round_trip_file);
}

static void
add_input (GArray *inputs, FpRecording *recording, FpLoader *loader)
{
  if (recording != NULL)
    g_array_append_vals (inputs,
                         &(Input){ fp_recording_ref (recording),
                                   g_strdup (fp_loader_get_clocks (loader)->round_trip_file) },
                         1);
}

static GArray *
list_inputs (GtkApplication *application)
{
  GArray *inputs = g_array_new (FALSE, FALSE, sizeof (Input));

  g_array_set_clear_func (inputs, clear_input);
  for (const GList *item = gtk_application_get_windows (application); item != NULL;
       item = item->next)
    if (FP_IS_WINDOW (item->data))
      {
        FpViewState *state = fp_window_get_state (item->data);
        FpLoader *loader = fp_window_get_loader (item->data);

        if (fp_view_state_get_recording (state) == NULL)
          continue;
        add_input (inputs, fp_view_state_get_recording (state), loader);
        add_input (inputs, fp_view_state_get_baseline (state)->recording, loader);
      }
  return inputs;
}

static gboolean
check_overwrite (const Request *request, GError **error)
{
  for (guint i = 0; i < request->inputs->len; i++)
    {
      const Input *input = &g_array_index (request->inputs, Input, i);

      if (!fp_check_overwrite (g_file_peek_path (request->file), input->recording,
                               input->round_trip_file, error))
        return FALSE;
    }
  return TRUE;
}

static void
write_file (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  const gboolean is_written
      = check_overwrite (request, &error)
        && fp_write_file (request->file, fp_export_write, request->export, NULL, &error);

  if (is_written && request->export->format == FP_EXPORT_CALLGRIND)
    request->has_estimates = fp_export_callgrind_get_warning (request->export->tree) != NULL;
  g_clear_pointer (&request->export, fp_export_free);
  g_clear_pointer (&request->inputs, g_array_unref);
  if (is_written)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Request *request = data;
  g_autoptr (GFile) file = request->file;
  g_autoptr (GtkWidget) window = g_weak_ref_get (&request->window);
  g_autofree char *name = fp_name_paths ((const char *[]){ g_file_peek_path (file), NULL });
  g_autoptr (GError) error = NULL;
  g_autofree char *message
      = g_task_propagate_boolean (G_TASK (result), &error)
            ? g_strdup_printf (request->has_estimates
                                   ? _ ("Exported “%s”, with some calls’ costs estimated")
                                   : _ ("Exported “%s”"),
                               name)
            : g_strdup_printf (_ ("Cannot export “%s”: %s"), name, error->message);

  if (window != NULL)
    (error == NULL ? fp_show_toast : fp_show_error) (window, message);
  g_weak_ref_clear (&request->window);
  g_application_release (request->application);
}

static void
on_chosen (GtkWidget *window, const char *const *paths)
{
  FpExport *export = g_object_steal_data (G_OBJECT (window), PENDING_KEY);

  if (export == NULL)
    return;

  Request *request = g_new0 (Request, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_written, request);
  *request = (Request){ export, g_file_new_for_path (paths[0]),
                        list_inputs (gtk_window_get_application (GTK_WINDOW (window))),
                        .application = g_application_get_default () };
  g_weak_ref_init (&request->window, window);
  g_application_hold (request->application);
  g_task_set_task_data (task, request, NULL);
  g_task_run_in_thread (task, write_file);
}

static void
release_export (gpointer export)
{
  fp_release_later (export, (GDestroyNotify)fp_export_free);
}

/* The name of what is open, without its own extension, so that it is not what gets replaced. */
static char *
suggest_name (const FpExport *export, const char *page)
{
  const char *dot = strrchr (export->title, '.');
  g_autofree char *stem = dot != NULL && dot > export->title
                              ? g_strndup (export->title, dot - export->title)
                              : g_strdup (export->title);

  return g_strdelimit (g_strdup_printf ("%s-%s.%s", stem, page, extensions[export->format]), "/",
                       '-');
}

static void
on_activate (GAction *action, GVariant *parameter, FpWindow *window)
{
  g_autoptr (FpExport) export = ask_page (window);
  GtkWidget *page = GTK_WIDGET (fp_window_get_page (window));

  while (!g_str_equal (extensions[export->format], g_action_get_name (action)))
    export->format++;
  if (!fp_export_offers (export, export->format))
    return;
  export->heading = make_heading (window, export);

  g_autofree char *name = suggest_name (export, adw_view_stack_get_visible_child_name (
                                                    ADW_VIEW_STACK (gtk_widget_get_parent (page))));
  g_object_set_data_full (G_OBJECT (window), PENDING_KEY, g_steal_pointer (&export),
                          release_export);
  fp_choose_new_file (GTK_WIDGET (window), _ ("Export"), name, on_chosen);
}

static void
enable_offers (FpWindow *window)
{
  GActionMap *actions = g_object_get_data (G_OBJECT (window), ACTIONS_KEY);
  g_autoptr (FpExport) export = ask_page (window);

  for (FpExportFormat format = 0; format < G_N_ELEMENTS (extensions); format++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (actions, extensions[format])),
        fp_export_offers (export, format));
}

/* A cancelled chooser leaves its export behind, which must not keep a closed recording alive. */
static void
on_state_changed (FpWindow *window, FpViewChange changes)
{
  if (changes & FP_CHANGE_RECORDING)
    g_object_set_data (G_OBJECT (window), PENDING_KEY, NULL);
}

void
fp_export_actions_attach (FpWindow *window, GtkMenuButton *menu)
{
  GSimpleActionGroup *actions = g_simple_action_group_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (extensions[i], NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (on_activate), window,
                               G_CONNECT_DEFAULT);
      g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
    }
  gtk_widget_insert_action_group (GTK_WIDGET (window), "export", G_ACTION_GROUP (actions));
  g_object_set_data_full (G_OBJECT (window), ACTIONS_KEY, actions, g_object_unref);
  g_signal_connect_object (gtk_menu_button_get_popover (menu), "show", G_CALLBACK (enable_offers),
                           window, G_CONNECT_SWAPPED);
  g_signal_connect_object (fp_window_get_state (window), "changed", G_CALLBACK (on_state_changed),
                           window, G_CONNECT_SWAPPED);
}
