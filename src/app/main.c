#include "app/fp-application.h"
#include "base/fp-locale.h"
#include "base/fp-shortage.h"
#include "base/fp-temp-folder.h"
#include "widgets/fp-job.h"

int
main (int argc, char **argv)
{
  g_autoptr (FpApplication) application = NULL;

  fp_locale_init ();
  fp_shortage_watch ("flamepath", fp_jobs_fail_all);
  fp_temp_folders_remove_on_signals ();
  application = fp_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
