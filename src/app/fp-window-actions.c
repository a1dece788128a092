#include "config.h"

#include "app/fp-shortcuts.h"
#include "app/fp-window-private.h"
#include "app/pages/timeline/fp-timeline-page.h"
#include "app/parts/fp-chooser.h"
#include "app/parts/fp-range-dialog.h"
#include "app/parts/fp-warnings.h"

#include <glib/gi18n.h>

static FpLoader *
get_loader (GtkWidget *window)
{
  return fp_window_get_loader (FP_WINDOW (window));
}

static FpViewState *
get_state (GtkWidget *window)
{
  return fp_window_get_state (FP_WINDOW (window));
}

static void
open_paths (GtkWidget *window, const char *const *paths)
{
  fp_loader_open (get_loader (window), paths);
}

static void
use_sysroots (GtkWidget *window, const char *const *paths)
{
  fp_loader_add_sysroots (get_loader (window), paths);
}

static void
use_symbol_files (GtkWidget *window, const char *const *paths)
{
  fp_loader_add_symbol_files (get_loader (window), paths);
}

static void
open_folder (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FOLDERS, _ ("Open Trace Folder"), open_paths);
}

static void
open_file (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FILES, _ ("Open Trace File"), open_paths);
}

static void
add_paths (GtkWidget *window, const char *const *paths)
{
  fp_loader_add_traces (get_loader (window), paths);
}

static void
add_folder (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FOLDERS, _ ("Add Trace Folder"), add_paths);
}

static void
add_file (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FILES, _ ("Add Trace File"), add_paths);
}

static void
ask_for_range (GtkWidget *window, FpLoadOptions options, FpRange selection)
{
  fp_range_dialog_show (GTK_WINDOW (window), get_loader (window), &options, selection);
}

static void
open_range_of_paths (GtkWidget *window, const char *const *paths)
{
  ask_for_range (window, (FpLoadOptions){ paths }, FP_RANGE_ALL);
}

static void
open_other_range (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FOLDERS, _ ("Open Part of a Trace Folder"), open_range_of_paths);
}

/* Of the open trace, or of one that the user chooses if that is not CTF. */
static void
open_range (GtkWidget *window, const char *action, GVariant *parameter)
{
  FpViewState *state = get_state (window);
  const FpRecording *recording = fp_view_state_get_recording (state);

  if (recording == NULL || recording->hosts.len == 0
      || recording->hosts.data[0].capture->decoders == 0)
    {
      open_other_range (window, action, parameter);
      return;
    }

  const FpRange selection = fp_view_state_get_range (state);
  const FpTime start = recording->whole_range.from;

  ask_for_range (window, fp_loader_get_options (get_loader (window)),
                 fp_view_state_has_range (state)
                     ? (FpRange){ MAX (selection.from - start, 0), selection.to - start }
                     : FP_RANGE_ALL);
}

static void
open_refused_range (GtkWidget *window, const char *action, GVariant *parameter)
{
  const FpSources *refused = fp_loader_get_too_large (get_loader (window));

  if (refused != NULL)
    ask_for_range (window, fp_sources_get_options (refused), FP_RANGE_ALL);
}

static void
open_path (GtkWidget *window, const char *action, GVariant *parameter)
{
  open_paths (window, (const char *const[]){ g_variant_get_bytestring (parameter), NULL });
}

static void
reload (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_loader_reload (get_loader (window));
}

static void
cancel_load (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_loader_cancel (get_loader (window));
}

static void
close_recording (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_loader_cancel (get_loader (window));
  fp_view_state_set_recording (get_state (window), NULL);
}

static void
choose_sysroot (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FOLDERS, _ ("Choose the Folder With the Binaries"), use_sysroots);
}

static void
choose_symbol_file (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_choose (window, FP_CHOOSE_FILES, _ ("Choose a Binary or Symbol File"), use_symbol_files);
}

static void
show_warnings (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_warnings_show (GTK_WINDOW (window),
                    fp_view_state_get_recording (get_state (window))->warnings);
}

static void
show_shortcuts (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_shortcuts_show (GTK_WINDOW (window));
}

static void
show_page (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_window_show_page (FP_WINDOW (window), g_variant_get_string (parameter, NULL));
}

static void
search (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_window_start_search (FP_WINDOW (window));
}

static void
toggle_editor (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_window_toggle_editor (FP_WINDOW (window));
}

static void
next_match (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_view_state_step_search (get_state (window), 1);
}

static void
previous_match (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_view_state_step_search (get_state (window), -1);
}

static void
clear_range (GtkWidget *window, const char *action, GVariant *parameter)
{
  fp_view_state_set_range (get_state (window), FP_RANGE_ALL);
}

/* Takes a thread and a range. FP_RANGE_ALL leaves the selected range as it is. */
static void
show_critical_path (GtkWidget *window, const char *action, GVariant *parameter)
{
  FpViewState *state = get_state (window);
  FpThreadId thread;
  FpRange range;

  g_variant_get (parameter, "(uxx)", &thread, &range.from, &range.to);
  if (thread >= fp_view_state_get_recording (state)->threads.len)
    return;
  if (range.from != FP_TIME_MIN || range.to != FP_TIME_MAX)
    fp_view_state_set_range (state, range);
  fp_view_state_set_path_thread (state, thread);
  fp_window_show_page (FP_WINDOW (window), "critical-path");
}

/* Takes a thread and a range. */
static void
show_call (GtkWidget *window, const char *action, GVariant *parameter)
{
  FpCall call;

  g_variant_get (parameter, "(uxx)", &call.thread, &call.range.from, &call.range.to);
  if (call.thread < fp_view_state_get_recording (get_state (window))->threads.len)
    fp_timeline_page_show_call (
        FP_TIMELINE_PAGE (fp_window_show_page (FP_WINDOW (window), "timeline")), &call);
}

static const struct
{
  const char *name;
  const char *parameter_type;
  GtkWidgetActionActivateFunc activate;
  gboolean needs_recording;
  const char *shortcut;
} actions[] = {
  { "win.open-folder", NULL, open_folder, FALSE, "<Control>o" },
  { "win.open-file", NULL, open_file, FALSE, "<Control><Shift>o" },
  { "win.open-range", NULL, open_range, FALSE, NULL },
  { "win.open-other-range", NULL, open_other_range, FALSE, NULL },
  { "win.open-refused-range", NULL, open_refused_range, FALSE, NULL },
  { "win.add-folder", NULL, add_folder, TRUE, NULL },
  { "win.add-file", NULL, add_file, TRUE, NULL },
  { "win.open-path", "ay", open_path, FALSE, NULL },
  { "win.reload", NULL, reload, TRUE, "<Control>r|F5" },
  { "win.cancel-load", NULL, cancel_load, FALSE, NULL },
  { "win.close-recording", NULL, close_recording, TRUE, "<Control><Shift>w" },
  { "win.choose-sysroot", NULL, choose_sysroot, TRUE, NULL },
  { "win.choose-symbol-file", NULL, choose_symbol_file, TRUE, NULL },
  { "win.warnings", NULL, show_warnings, TRUE, NULL },
  { "win.shortcuts", NULL, show_shortcuts, FALSE, "<Control>question" },
  { "win.page", "s", show_page, TRUE, NULL },
  { "win.critical-path", "(uxx)", show_critical_path, TRUE, NULL },
  { "win.show-call", "(uxx)", show_call, TRUE, NULL },
  { "win.event-types", NULL, toggle_editor, TRUE, "<Control>e" },
  { "win.search", NULL, search, TRUE, "<Control>f" },
  { "win.next-match", NULL, next_match, TRUE, "<Control>g" },
  { "win.previous-match", NULL, previous_match, TRUE, "<Control><Shift>g" },
  { "win.clear-range", NULL, clear_range, TRUE, "<Control><Shift>a" },
};

void
fp_window_actions_install (GtkWidgetClass *window_class)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (window_class, actions[i].name, actions[i].parameter_type,
                                       actions[i].activate);
      if (actions[i].shortcut != NULL)
        {
          g_autoptr (GtkShortcut) shortcut
              = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (actions[i].shortcut),
                                  gtk_named_action_new (actions[i].name));

          gtk_widget_class_add_shortcut (window_class, shortcut);
        }
    }
}

void
fp_window_actions_update (FpWindow *window, gboolean viewing)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (actions[i].needs_recording)
      gtk_widget_action_set_enabled (GTK_WIDGET (window), actions[i].name, viewing);
}

void
fp_window_open_files (FpWindow *window, GFile *const *files, guint n_files)
{
  fp_chooser_deliver (GTK_WIDGET (window), files, n_files, open_paths);
}

static gboolean
on_drop (GtkDropTarget *target, const GValue *value, double x, double y, FpWindow *window)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  for (const GSList *item = g_value_get_boxed (value); item != NULL; item = item->next)
    g_ptr_array_add (files, item->data);
  fp_window_open_files (window, (GFile *const *)files->pdata, files->len);
  return files->len > 0;
}

void
fp_window_actions_accept_drops (FpWindow *window)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect (target, "drop", G_CALLBACK (on_drop), window);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (target));
}
