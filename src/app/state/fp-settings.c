#include "config.h"

#include "app/state/fp-settings.h"

#include "base/fp-program-files.h"

/* The program's own prefix comes first, since it need not be in XDG_DATA_DIRS. */
static GSettings *
create (void)
{
  g_autofree char *folder
      = fp_find_program_file ("flamepath-schemas", FP_PKGDATADIR "/../glib-2.0/schemas");
  g_autoptr (GSettingsSchemaSource) source
      = g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
  g_autoptr (GSettingsSchema) schema
      = source != NULL ? g_settings_schema_source_lookup (source, FP_APP_ID, FALSE) : NULL;

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (FP_APP_ID);
}

GSettings *
fp_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    settings = create ();
  return settings;
}
