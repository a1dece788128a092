#include "eventtypes/fp-type-file.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#define VERSION 1
#define HEADER_GROUP "Flamepath"
#define TYPE_PREFIX "Type "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *
fp_type_file_get_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "flamepath", "event-types.ini", NULL);
}

static gboolean
check_version (GKeyFile *keys, GError **error)
{
  GError *failure = NULL;
  const int version = g_key_file_get_integer (keys, HEADER_GROUP, "Version", &failure);

  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (version != VERSION)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                 _ ("The file has version %d, and this Flamepath knows only version %d"), version,
                 VERSION);
  return version == VERSION;
}

static gboolean
read_definition (GKeyFile *keys, const char *group, GPtrArray *list, GError **error)
{
  const char *name = group + strlen (TYPE_PREFIX);
  g_autofree char *formula = fp_check_type_name (name, error)
                                 ? g_key_file_get_string (keys, group, "Formula", error)
                                 : NULL;

  if (formula == NULL || *error != NULL)
    return FALSE;

  g_autofree char *long_name = g_key_file_has_key (keys, group, "LongName", NULL)
                                   ? g_key_file_get_string (keys, group, "LongName", error)
                                   : g_strdup ("");
  if (*error != NULL)
    return FALSE;
  fp_definitions_put (list, name, long_name, formula);
  return TRUE;
}

/* `error` is not NULL: some versions of GLib give both a string and an error for a bad escape. */
static GPtrArray *
read_definitions (GKeyFile *keys, const char *path, GError **error)
{
  g_autoptr (GPtrArray) list = fp_definitions_new ();
  g_autofree char *text = NULL;
  gsize length;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&list);
  if (!g_file_get_contents (path, &text, &length, error))
    return NULL;

  const gsize start = g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  if (!g_key_file_load_from_data (keys, text + start, length - start,
                                  G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS, error))
    return NULL;

  g_auto (GStrv) groups = g_key_file_get_groups (keys, NULL);
  if (groups[0] != NULL && !check_version (keys, error))
    return NULL;
  for (char **group = groups; *group != NULL; group++)
    if (g_str_has_prefix (*group, TYPE_PREFIX) && !read_definition (keys, *group, list, error))
      return NULL;
  return g_steal_pointer (&list);
}

static GPtrArray *
load (GKeyFile *keys, const char *path, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *name = g_filename_display_name (path);
  GPtrArray *list = read_definitions (keys, path, &failure);

  if (failure != NULL)
    g_set_error (
        error, FP_ERROR, FP_ERROR_INPUT,
        _ ("The saved event types in “%s” cannot be used, and the file is left as it is: %s"), name,
        failure->message);
  return list;
}

GPtrArray *
fp_type_file_load (const char *path, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();

  return load (keys, path, error);
}

static void
apply_changes (GKeyFile *keys, const GPtrArray *before, const GPtrArray *after)
{
  g_key_file_set_integer (keys, HEADER_GROUP, "Version", VERSION);
  for (guint i = 0; i < before->len; i++)
    {
      const FpTypeDefinition *old = before->pdata[i];
      g_autofree char *group = g_strconcat (TYPE_PREFIX, old->name, NULL);

      if (fp_definitions_find (after, old->name) == NULL)
        g_key_file_remove_group (keys, group, NULL);
    }
  for (guint i = 0; i < after->len; i++)
    {
      const FpTypeDefinition *new = after->pdata[i];
      const FpTypeDefinition *old = fp_definitions_find (before, new->name);
      g_autofree char *group = g_strconcat (TYPE_PREFIX, new->name, NULL);

      if (old != NULL && g_str_equal (old->long_name, new->long_name)
          && g_str_equal (old->formula, new->formula))
        continue;
      g_key_file_set_string (keys, group, "LongName", new->long_name);
      g_key_file_set_string (keys, group, "Formula", new->formula);
    }
}

static GPtrArray *
merge_into_file (const char *path, const GPtrArray *before, const GPtrArray *after, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autoptr (GPtrArray) present = load (keys, path, error);
  gsize length;

  if (present == NULL)
    return NULL;

  g_autoptr (GPtrArray) merged = fp_definitions_merge (before, after, present);
  if (fp_definitions_equal (before, after))
    return g_steal_pointer (&merged);
  apply_changes (keys, present, merged);

  /* A symbolic link, as into a folder of dotfiles, stays one. */
  g_autofree char *text = g_key_file_to_data (keys, &length, NULL);
  g_autofree char *resolved = realpath (path, NULL);
  return g_file_set_contents_full (resolved != NULL ? resolved : path, text, (gssize)length,
                                   G_FILE_SET_CONTENTS_CONSISTENT, 0666, error)
             ? g_steal_pointer (&merged)
             : NULL;
}

GPtrArray *
fp_type_file_save (const char *path,
                   const GPtrArray *before,
                   const GPtrArray *after,
                   GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (!fp_definitions_equal (before, after))
    g_mkdir_with_parents (folder, 0700);

  /* The lock is on the folder, since each save replaces the file. */
  const int lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock >= 0)
    flock (lock, LOCK_EX);

  GPtrArray *merged = merge_into_file (path, before, after, error);
  if (lock >= 0)
    close (lock);
  return merged;
}
