#include "export/fp-overwrite.h"

#include "base/fp-files.h"
#include "eventtypes/fp-type-file.h"
#include "symbols/fp-host-path.h"
#include "symbols/fp-source-file.h"

#include <fts.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

static gboolean
is_among (const char *path, const GPtrArray *paths)
{
  for (guint i = 0; paths != NULL && i < paths->len; i++)
    if (fp_is_same_file (paths->pdata[i], path))
      return TRUE;
  return FALSE;
}

/* perf opens binaries itself, so every place counts in which it may have found one. */
static gboolean
is_binary (const char *path, const FpCapture *capture, GStrv sysroots)
{
  for (gsize i = 0; i < capture->binaries.len; i++)
    {
      const char *recorded = capture->binaries.data[i].path;
      g_autofree char *local = fp_host_path (recorded);

      if (g_path_is_absolute (recorded) && fp_is_same_file (local, path))
        return TRUE;
      for (char **root = sysroots; root != NULL && *root != NULL; root++)
        {
          g_autofree char *copy = g_build_filename (*root, recorded, NULL);

          if (fp_is_same_file (copy, path))
            return TRUE;
        }
    }
  return FALSE;
}

static gboolean
is_source (const char *path, const FpFunctions *functions)
{
  g_autoptr (GHashTable) tried = g_hash_table_new (g_str_hash, g_str_equal);

  for (FpFunctionId id = 0; id < fp_functions_get_count (functions); id++)
    {
      const char *file = fp_functions_get (functions, id)->file;
      g_autofree char *place
          = g_hash_table_add (tried, (char *)file) ? fp_source_file_find (functions, file) : NULL;

      if (place != NULL && fp_is_same_file (place, path))
        return TRUE;
    }
  return FALSE;
}

/* NULL for all but the first of the captures of one load, which share it. */
static const GPtrArray *
get_inputs (const FpRecording *recording, gsize host)
{
  const GPtrArray *inputs = recording->hosts.data[host].capture->inputs;

  return host == 0 || inputs != recording->hosts.data[host - 1].capture->inputs ? inputs : NULL;
}

static gboolean
is_input (const char *path, const FpRecording *recording)
{
  g_autofree char *types = fp_type_file_get_path ();
  GStrv sysroots = fp_functions_get_source_places (recording->functions)->sysroots;

  for (gsize i = 0; i < recording->hosts.len; i++)
    if (is_among (path, get_inputs (recording, i))
        || is_binary (path, recording->hosts.data[i].capture, sysroots))
      return TRUE;
  return fp_is_same_file (types, path)
         || is_among (path, fp_functions_get_inputs (recording->functions))
         || is_source (path, recording->functions);
}

/* No trace has a picture or a table among its files. */
static gboolean
is_replaceable (const char *path)
{
  return fp_file_is_export (path)
         || g_regex_match_simple ("\\.(svg|png|pdf|csv)$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static gboolean
lies_in (const char *path, const char *folder)
{
  g_autofree char *above = g_canonicalize_filename (path, NULL);

  for (char *slash; (slash = strrchr (above, '/')) != NULL; *slash = '\0')
    {
      slash[1] = '\0';
      if (fp_is_same_file (above, folder))
        return TRUE;
    }
  return FALSE;
}

/* Links to folders are not followed: a `sysroot` may lead to the whole disk. */
static gboolean
is_linked_from (const char *path, const char *folder)
{
  GStatBuf status;
  const gboolean has_hard_links = g_stat (path, &status) == 0 && status.st_nlink > 1;
  FTS *walk = fts_open ((char *[]){ (char *)folder, NULL },
                        FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  gboolean is_linked = FALSE;

  if (walk == NULL)
    return FALSE;
  for (const FTSENT *entry; !is_linked && (entry = fts_read (walk)) != NULL;)
    is_linked = (entry->fts_info == FTS_SL || (entry->fts_info == FTS_F && has_hard_links))
                && fp_is_same_file (entry->fts_path, path) && !is_replaceable (entry->fts_path);
  fts_close (walk);
  return is_linked;
}

static gboolean
belongs_to (const char *path, const char *folder)
{
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    return FALSE;

  g_autofree char *real = realpath (path, NULL);
  return (real != NULL && lies_in (real, folder) && !is_replaceable (real))
         || (lies_in (path, folder) && !is_replaceable (path)) || is_linked_from (path, folder);
}

static const char *
find_owning_folder (const char *path, const FpRecording *recording)
{
  for (gsize host = 0; host < recording->hosts.len; host++)
    {
      const GPtrArray *inputs = get_inputs (recording, host);

      for (guint i = 0; inputs != NULL && i < inputs->len; i++)
        if (belongs_to (path, inputs->pdata[i]))
          return inputs->pdata[i];
    }
  return NULL;
}

gboolean
fp_check_overwrite (const char *path,
                    const FpRecording *recording,
                    const char *also_read,
                    GError **error)
{
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return TRUE;

  g_autofree char *name = g_filename_display_name (path);
  if ((also_read != NULL && fp_is_same_file (also_read, path)) || is_input (path, recording))
    {
      g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
                   _ ("“%s” is an input, and is not overwritten. Name another file"), name);
      return FALSE;
    }

  const char *folder = find_owning_folder (path, recording);
  if (folder == NULL)
    return TRUE;

  g_autofree char *folder_name = g_filename_display_name (folder);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("“%s” belongs to the input “%s”, and is not overwritten. Name another file"),
               name, folder_name);
  return FALSE;
}
