#include "config.h"

#include "app/fp-application.h"
#include "base/fp-temp-folder.h"

#include <glib/gi18n.h>
#include <locale.h>

int
main (int argc, char **argv)
{
  g_autoptr (FpApplication) application = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, FP_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  fp_temp_folders_remove_on_signals ();
  application = fp_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
