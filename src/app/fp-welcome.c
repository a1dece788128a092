#include "config.h"

#include "app/fp-welcome.h"

#include "app/fp-ui.h"
#include "base/fp-program-files.h"

#include <glib/gi18n.h>

struct _FpWelcome
{
  AdwBin parent_instance;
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

static void
fp_welcome_class_init (FpWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-welcome.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpWelcome, examples);
}

static void
fp_welcome_init (FpWelcome *self)
{
  g_autofree char *folder = fp_find_program_file ("flamepath-examples", FP_PKGDATADIR "/examples");

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *path = g_build_filename (folder, examples[i].folder, NULL);
      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        add_example (self, path, _ (examples[i].title), _ (examples[i].description));
    }
}
