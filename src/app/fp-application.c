#include "config.h"

#include "app/fp-application.h"

#include "app/fp-window-actions.h"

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
  adw_show_about_window (
      gtk_application_get_active_window (application), "application-name", _ ("Flamepath"),
      "application-icon", FP_APP_ID, "version", FP_VERSION, "comments",
      _ ("See where the time went in a trace, and what a thread was waiting for."), "license-type",
      GTK_LICENSE_MIT_X11, NULL);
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
  g_autoptr (GPropertyAction) style = NULL;

  G_APPLICATION_CLASS (fp_application_parent_class)->startup (application);
  gtk_window_set_default_icon_name (FP_APP_ID);

  style = g_property_action_new ("style", adw_style_manager_get_default (), "color-scheme");
  g_action_map_add_action (G_ACTION_MAP (application), G_ACTION (style));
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

static int
fp_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("flamepath %s\n", FP_VERSION);
  return EXIT_SUCCESS;
}

FpApplication *
fp_application_new (void)
{
  return g_object_new (FP_TYPE_APPLICATION, "application-id", FP_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}

static void
fp_application_class_init (FpApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = fp_application_startup;
  application_class->activate = fp_application_activate;
  application_class->open = fp_application_open;
  application_class->handle_local_options = fp_application_handle_local_options;
}

static void
fp_application_init (FpApplication *self)
{
  GApplication *application = G_APPLICATION (self);

  g_set_application_name (_ ("Flamepath"));
  g_application_set_option_context_parameter_string (application, _ ("[PATH…]"));
  g_application_set_option_context_summary (
      application, _ ("Opens the trace folders or files at PATH together, as one recording."));
  g_application_add_main_option (application, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                 _ ("Print the version and exit"), NULL);
}
