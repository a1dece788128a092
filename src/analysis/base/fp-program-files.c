#include "base/fp-program-files.h"

char *
fp_find_program_file (const char *name, const char *installed)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *beside = g_build_filename (folder, name, NULL);

  return g_strdup (g_file_test (beside, G_FILE_TEST_EXISTS) ? beside : installed);
}
