#include "config.h"

#include "app/fp-application.h"

#include "app/fp-window.h"
#include "app/state/fp-settings.h"

#include <glib/gi18n.h>

struct _FpApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (FpApplication, fp_application, ADW_TYPE_APPLICATION)

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_application_activate (application);
}

/* Closing each window, unlike g_application_quit(), cancels its jobs. */
static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (const GList *item = windows; item != NULL; item = item->next)
    gtk_window_destroy (item->data);
}

static void
about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autofree char *versions = g_strdup_printf (
      "Flamepath %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\n", FP_VERSION, gtk_get_major_version (),
      gtk_get_minor_version (), gtk_get_micro_version (), adw_get_major_version (),
      adw_get_minor_version (), adw_get_micro_version ());

  adw_show_about_window (
      gtk_application_get_active_window (application), "application-name", _ ("Flamepath"),
      "application-icon", FP_APP_ID, "version", FP_VERSION, "comments",
      _ ("See where the time went in a trace, and what a thread was waiting for."), "license-type",
      GTK_LICENSE_MIT_X11, "developer-name", _ ("The Flamepath developers"), "copyright",
      _ ("© 2026 The Flamepath developers"), "translator-credits", _ ("translator-credits"),
      "debug-info", versions, NULL);
}

static void
apply_style (GSettings *settings)
{
  g_autofree char *style = g_settings_get_string (settings, "style");

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (style, "light")  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                      : g_str_equal (style, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK
                                                                    : ADW_COLOR_SCHEME_DEFAULT);
}

static void
fp_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window },
    { "about", about },
    { "quit", quit },
  };
  static const struct
  {
    const char *action;
    const char *keys[2];
  } shortcuts[] = {
    { "app.new-window", { "<Control>n" } },
    { "app.quit", { "<Control>q" } },
    { "window.close", { "<Control>w" } },
    { "win.sidebar", { "F9" } },
  };
  g_autoptr (GAction) style = g_settings_create_action (fp_settings_get (), "style");

  G_APPLICATION_CLASS (fp_application_parent_class)->startup (application);
  gtk_window_set_default_icon_name (FP_APP_ID);

  g_signal_connect (fp_settings_get (), "changed::style", G_CALLBACK (apply_style), NULL);
  apply_style (fp_settings_get ());
  g_action_map_add_action (G_ACTION_MAP (application), style);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), shortcuts[i].action,
                                           shortcuts[i].keys);
}

static void
fp_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  FpWindow *window = fp_window_new (GTK_APPLICATION (application));

  fp_window_open_files (window, files, n_files);
  gtk_window_present (GTK_WINDOW (window));
}

static void
fp_application_activate (GApplication *application)
{
  fp_application_open (application, NULL, 0, "");
}

/* Relative to the folder of the launch, which may not be this process's. NULL if there are none. */
static GStrv
read_paths (GApplicationCommandLine *command_line, const char *option)
{
  GStrv paths = NULL;

  g_variant_dict_lookup (g_application_command_line_get_options_dict (command_line), option, "^aay",
                         &paths);
  for (char **path = paths; path != NULL && *path != NULL; path++)
    {
      g_autofree char *argument = *path;
      /* GIO would take a name such as run-12:30 for a URI. */
      g_autofree char *plain = g_path_is_absolute (argument) || strstr (argument, "://") != NULL
                                   ? g_strdup (argument)
                                   : g_strconcat ("./", argument, NULL);
      g_autoptr (GFile) file = g_application_command_line_create_file_for_arg (command_line, plain);

      *path = g_strdup (g_file_peek_path (file) != NULL ? g_file_peek_path (file) : argument);
    }
  return paths;
}

static int
fp_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  g_auto (GStrv) paths = read_paths (command_line, G_OPTION_REMAINING);
  g_auto (GStrv) sysroots = read_paths (command_line, "sysroot");
  g_auto (GStrv) symbol_files = read_paths (command_line, "symbols");
  g_auto (GStrv) baseline = read_paths (command_line, "baseline");
  FpLoadOptions options = { (const char *const *)paths,
                            { (const char *const *)sysroots, (const char *const *)symbol_files } };
  FpWindow *window = fp_window_new (GTK_APPLICATION (application));
  int n_counts;

  if (g_variant_dict_lookup (g_application_command_line_get_options_dict (command_line),
                             "folded-counts", "i", &n_counts))
    options.read.n_folded_counts = n_counts;
  if (paths != NULL)
    fp_loader_open_with (fp_window_get_loader (window), &options, (const char *const *)baseline);
  gtk_window_present (GTK_WINDOW (window));
  return EXIT_SUCCESS;
}

/* Such as /dev/stdin, or what the shell makes of <(command). */
static gboolean
names_own_descriptor (GVariantDict *options, const char *option)
{
  g_auto (GStrv) paths = NULL;

  g_variant_dict_lookup (options, option, "^aay", &paths);
  for (char **path = paths; path != NULL && *path != NULL; path++)
    if (g_str_equal (*path, "/dev/stdin") || g_str_has_prefix (*path, "/dev/fd/")
        || g_str_has_prefix (*path, "/proc/self/"))
      return TRUE;
  return FALSE;
}

static int
fp_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  static const char *const path_options[]
      = { G_OPTION_REMAINING, "sysroot", "symbols", "baseline" };
  int n_counts;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("flamepath %s\n", FP_VERSION);
      return EXIT_SUCCESS;
    }
  if (g_variant_dict_lookup (options, "folded-counts", "i", &n_counts) && n_counts != 1
      && n_counts != 2)
    {
      g_printerr ("%s\n", _ ("flamepath: --folded-counts must be 1 or 2"));
      return EXIT_FAILURE;
    }
  for (guint i = 0; i < G_N_ELEMENTS (path_options); i++)
    {
      if (g_variant_dict_contains (options, path_options[i])
          && !g_variant_dict_contains (options, G_OPTION_REMAINING))
        {
          g_printerr (_ ("flamepath: --%s needs a trace to open\n"), path_options[i]);
          return EXIT_FAILURE;
        }
      /* The running instance could not read it. */
      if (names_own_descriptor (options, path_options[i]))
        g_application_set_flags (application,
                                 g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
    }
  return -1;
}

FpApplication *
fp_application_new (void)
{
  return g_object_new (FP_TYPE_APPLICATION, "application-id", FP_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}

static void
fp_application_class_init (FpApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = fp_application_startup;
  application_class->activate = fp_application_activate;
  application_class->open = fp_application_open;
  application_class->command_line = fp_application_command_line;
  application_class->handle_local_options = fp_application_handle_local_options;
}

static void
fp_application_init (FpApplication *self)
{
  static const GOptionEntry options[] = {
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
      N_ ("Look for the traced binaries under DIR first"), N_ ("DIR") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
      N_ ("Take names from nm output, a perf map or kallsyms"), N_ ("FILE") },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
      N_ ("Compare with the recording at PATH"), N_ ("PATH") },
    { "folded-counts", 0, 0, G_OPTION_ARG_INT, NULL,
      N_ ("How many counts end each line of folded stacks"), "1|2" },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version and exit") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[PATH…]") },
    { NULL },
  };
  GApplication *application = G_APPLICATION (self);

  g_set_application_name (_ ("Flamepath"));
  g_application_set_option_context_summary (
      application, _ ("Opens the trace folders or files at PATH together, as one recording."));
  g_application_add_main_option_entries (application, options);
}
