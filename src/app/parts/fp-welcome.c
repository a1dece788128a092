#include "config.h"

#include "app/parts/fp-welcome.h"

#include "app/parts/fp-ui.h"
#include "app/state/fp-recent.h"
#include "app/state/fp-settings.h"
#include "base/fp-program-files.h"
#include "base/fp-text.h"

#include <glib/gi18n.h>

#define COLUMN_WIDTH 440

struct _FpWelcome
{
  AdwBin parent_instance;
  FpLoader *loader;
  FpJob *check;
  GPtrArray *recents; /* an FpRecent for each row */
  char *examples_folder;

  AdwStatusPage *status;
  AdwClamp *clamp;
  GtkWidget *open_button;
  GtkWidget *recent_group;
  GtkListBox *recent_rows;
  AdwPreferencesGroup *examples;
};

G_DEFINE_FINAL_TYPE (FpWelcome, fp_welcome, ADW_TYPE_BIN)

static const struct
{
  const char *folder;
  const char *title;
  const char *description;
} examples[] = {
  { "pipeline", N_ ("Pipeline"), N_ ("Three stages pass a job along while a decoy burns CPU") },
  { "rpc", N_ ("Three Hosts"), N_ ("Requests cross servers whose clocks are seconds apart") },
};

static void
add_example (FpWelcome *self, const char *path, const char *title, const char *description)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", description,
                                    "activatable", TRUE, NULL);

  adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (row), g_variant_new_bytestring (path));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-path");
  adw_preferences_group_add (self->examples, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self->examples), TRUE);
}

static const FpRecent *
get_recent (const FpWelcome *self, GtkListBoxRow *row)
{
  return self->recents->pdata[gtk_list_box_row_get_index (row)];
}

/* A missing one is tried too: its disk may be back, and otherwise the error names the path. */
static void
on_recent_activated (FpWelcome *self, GtkListBoxRow *row)
{
  const FpLoadOptions options = fp_sources_get_options (get_recent (self, row)->sources);

  fp_loader_open_with (self->loader, &options, NULL);
}

static void
on_remove_clicked (FpWelcome *self, GtkWidget *button)
{
  GtkListBoxRow *row = GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW));
  const FpLoadOptions options = fp_sources_get_options (get_recent (self, row)->sources);

  gtk_widget_grab_focus (self->open_button);
  fp_recent_remove (&options);
}

static char *
describe_place (const FpRecent *recent)
{
  g_autofree char *folder = g_path_get_dirname (recent->sources->paths[0]);
  g_autofree char *home = g_strconcat (g_get_home_dir (), "/", NULL);
  g_autofree char *place = g_str_has_prefix (recent->sources->paths[0], home)
                               ? g_strconcat ("~", folder + strlen (home) - 1, NULL)
                               : g_strdup (folder);
  g_autofree char *text = fp_text_sanitize (place, -1);

  /* Translators: %s is a folder. */
  return recent->is_missing ? g_strdup_printf (_ ("No longer in %s"), text)
                            : g_steal_pointer (&text);
}

static void
show_recent (AdwActionRow *row, const FpRecent *recent)
{
  g_autofree char *name = fp_sources_get_name (recent->sources);
  g_autofree char *place = describe_place (recent);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (place, -1);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  adw_action_row_set_subtitle (row, subtitle);
  if (recent->is_missing)
    adw_action_row_add_prefix (row, g_object_new (GTK_TYPE_IMAGE, "icon-name",
                                                  "dialog-question-symbolic", "accessible-role",
                                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
}

static GtkWidget *
create_recent_row (FpWelcome *self, const FpRecent *recent)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "activatable", TRUE, "title-lines", 1,
                                    "subtitle-lines", 1, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "valign",
                                    GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
  g_autofree char *path = fp_text_sanitize (recent->sources->paths[0], -1);
  g_autofree char *name = fp_sources_get_name (recent->sources);
  g_autofree char *hint = g_strdup_printf (_ ("Remove “%s” From the List"), name);

  gtk_widget_add_css_class (button, "circular");
  fp_widget_set_hint (button, hint);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_remove_clicked), self);
  adw_action_row_add_suffix (row, button);
  gtk_widget_set_tooltip_text (GTK_WIDGET (row), path);
  show_recent (row, recent);
  return GTK_WIDGET (row);
}

static gpointer
check_recents (gpointer data, GCancellable *cancellable, GError **error)
{
  GPtrArray *recents = data;

  for (guint i = 0; i < recents->len; i++)
    fp_recent_check (recents->pdata[i]);
  return g_ptr_array_ref (recents);
}

static void
on_checked (gpointer owner, gpointer result, const GError *error)
{
  FpWelcome *self = owner;

  if (result == NULL)
    return;
  g_ptr_array_unref (self->recents);
  self->recents = result;
  for (guint i = 0; i < self->recents->len; i++)
    show_recent (ADW_ACTION_ROW (gtk_list_box_get_row_at_index (self->recent_rows, (int)i)),
                 self->recents->pdata[i]);
}

static void
list_recents (FpWelcome *self)
{
  GtkListBoxRow *row;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  while ((row = gtk_list_box_get_row_at_index (self->recent_rows, 0)) != NULL)
    gtk_list_box_remove (self->recent_rows, GTK_WIDGET (row));
  g_clear_pointer (&self->recents, g_ptr_array_unref);
  self->recents = fp_recent_list ();
  for (guint i = 0; i < self->recents->len; i++)
    gtk_list_box_append (self->recent_rows, create_recent_row (self, self->recents->pdata[i]));
  gtk_widget_set_visible (self->recent_group, self->recents->len > 0);
  adw_clamp_set_maximum_size (self->clamp,
                              self->recents->len > 0 ? 2 * COLUMN_WIDTH : COLUMN_WIDTH);
  /* The lists need the room that the large icon takes. */
  adw_status_page_set_icon_name (self->status, self->recents->len > 2 ? NULL : FP_APP_ID);
  /* The worker changes its list, so it gets one of its own. */
  fp_job_start (self->check, fp_recent_list ());
}

static void
on_loaded (FpWelcome *self)
{
  const FpLoadOptions options = fp_loader_get_options (self->loader);
  g_autofree char *folder = g_path_get_dirname (options.paths[0]);

  /* A pipe cannot be read again. */
  if (g_str_equal (options.paths[0], "/dev/stdin") || g_str_equal (folder, "/dev/fd"))
    return;
  if (options.paths[1] != NULL || !g_str_equal (folder, self->examples_folder))
    fp_recent_add (&options);
}

void
fp_welcome_attach (FpWelcome *self, FpLoader *loader)
{
  self->loader = g_object_ref (loader);
  g_signal_connect_object (loader, "loaded", G_CALLBACK (on_loaded), self, G_CONNECT_SWAPPED);
}

static void
fp_welcome_dispose (GObject *object)
{
  FpWelcome *self = FP_WELCOME (object);

  fp_job_clear (&self->check);
  g_clear_object (&self->loader);
  g_clear_pointer (&self->recents, g_ptr_array_unref);
  g_clear_pointer (&self->examples_folder, g_free);
  G_OBJECT_CLASS (fp_welcome_parent_class)->dispose (object);
}

static void
fp_welcome_class_init (FpWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_welcome_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-welcome.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, status);
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, clamp);
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, open_button);
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, recent_rows);
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, examples);
  gtk_widget_class_bind_template_callback (widget_class, on_recent_activated);
}

static void
fp_welcome_init (FpWelcome *self)
{
  static const FpJobFuncs funcs = { check_recents, on_checked, (GDestroyNotify)g_ptr_array_unref,
                                    (GDestroyNotify)g_ptr_array_unref };

  self->check = fp_job_new (&funcs, self);
  self->examples_folder = fp_find_program_file ("flamepath-examples", FP_PKGDATADIR "/examples");
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *path = g_build_filename (self->examples_folder, examples[i].folder, NULL);
      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        add_example (self, path, _ (examples[i].title), _ (examples[i].description));
    }
  g_signal_connect (self, "map", G_CALLBACK (list_recents), NULL);
  g_signal_connect_object (fp_settings_get (), "changed::" FP_RECENT_KEY, G_CALLBACK (list_recents),
                           self, G_CONNECT_SWAPPED);
}
