#include "config.h"

#include "symbols/fp-source-file.h"

#include "symbols/fp-host-path.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static char *
try_path (const char *folder, const char *path)
{
  g_autofree char *whole = g_build_filename (folder, path, NULL);
  GStatBuf status;

  /* A pipe or a file of /proc, which claims to be empty, could block for ever. */
  return g_stat (whole, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0
             ? g_steal_pointer (&whole)
             : NULL;
}

char *
fp_source_file_find (const FpFunctions *functions, const char *path)
{
  if (*path == '\0')
    return NULL;

  const FpSourcePlaces *places = fp_functions_get_source_places (functions);
  g_autofree char *on_host = fp_host_path (path);
  char *found = NULL;

  for (gsize i = 0; found == NULL && places->sysroots != NULL && places->sysroots[i] != NULL; i++)
    found = try_path (places->sysroots[i], path);
  if (found == NULL && g_path_is_absolute (path))
    found = try_path ("/", on_host);
  for (const char *end = path; found == NULL && end != NULL; end = strchr (end + 1, '/'))
    for (gsize i = 0; found == NULL && places->folders != NULL && places->folders[i] != NULL; i++)
      found = try_path (places->folders[i], end);
  return found;
}

char *
fp_source_file_read (const FpFunctions *functions, const char *path, GError **error)
{
  g_autofree char *place = fp_source_file_find (functions, path);
  g_autofree char *bytes = NULL;
  GStatBuf status;
  gsize length;

  if (place == NULL)
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("“%s” was not found. Put it in a “src” folder beside the trace, or under a sysroot."),
          path);
      return NULL;
    }
  if (g_stat (place, &status) == 0 && status.st_size > FP_MAX_SOURCE_SIZE)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("“%s” is larger than 16 MiB."), path);
      return NULL;
    }
  if (!g_file_get_contents (place, &bytes, &length, error))
    return NULL;
  return g_utf8_make_valid (bytes, length);
}
