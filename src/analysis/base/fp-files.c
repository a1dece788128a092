#include "base/fp-files.h"

#include <glib/gstdio.h>
#include <sys/xattr.h>

#define EXPORT_ATTRIBUTE "user.flamepath.export"

gboolean
fp_is_same_file (const char *a, const char *b)
{
  GStatBuf first;
  GStatBuf second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

static gboolean
visit (FpIndex *visited, const char *path, mode_t kind)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || (status.st_mode & S_IFMT) != kind
      || fp_index_lookup (visited, status.st_dev, status.st_ino) != FP_NONE)
    return FALSE;
  fp_index_insert (visited, status.st_dev, status.st_ino, 0);
  return TRUE;
}

gboolean
fp_visit_folder (FpIndex *visited, const char *path)
{
  return visit (visited, path, S_IFDIR);
}

gboolean
fp_visit_file (FpIndex *visited, const char *path)
{
  return visit (visited, path, S_IFREG);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *)a, *(const char *const *)b);
}

void
fp_sort_paths (GPtrArray *paths)
{
  g_ptr_array_sort (paths, compare_paths);
}

GPtrArray *
fp_list_files (const char *folder, FpEntryFilter filter, guint limit, GCancellable *cancellable)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) depths = g_array_new (FALSE, TRUE, sizeof (guint));
  g_auto (FpIndex) visited = { 0 };

  fp_visit_folder (&visited, folder);
  g_ptr_array_add (folders, g_strdup (folder));
  g_array_set_size (depths, 1);
  for (guint i = 0; i < folders->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_autoptr (GDir) dir = g_dir_open (folders->pdata[i], 0, NULL);
      const guint depth = g_array_index (depths, guint, i);

      for (const char *name;
           dir != NULL && files->len < limit && (name = g_dir_read_name (dir)) != NULL;)
        {
          g_autofree char *path = g_build_filename (folders->pdata[i], name, NULL);

          if (filter != NULL && !filter (name, depth))
            continue;
          if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add (files, g_steal_pointer (&path));
          else if (fp_visit_folder (&visited, path))
            {
              g_ptr_array_add (folders, g_steal_pointer (&path));
              g_array_append_vals (depths, &(guint){ depth + 1 }, 1);
            }
        }
    }
  fp_sort_paths (files);
  return files;
}

/* The mark lapses once another program writes to the file. */
static char *
describe_contents (const GStatBuf *status)
{
  return g_strdup_printf ("%ld %ld.%09ld", (long)status->st_size, (long)status->st_mtim.tv_sec,
                          status->st_mtim.tv_nsec);
}

void
fp_file_mark_as_export (int fd)
{
  GStatBuf status;
  g_autofree char *mark = fstat (fd, &status) == 0 ? describe_contents (&status) : NULL;

  if (mark != NULL)
    fsetxattr (fd, EXPORT_ATTRIBUTE, mark, strlen (mark), 0);
}

gboolean
fp_file_is_export (const char *path)
{
  char mark[64] = "";
  GStatBuf status;

  if (getxattr (path, EXPORT_ATTRIBUTE, mark, sizeof mark - 1) <= 0 || g_stat (path, &status) != 0)
    return FALSE;

  g_autofree char *expected = describe_contents (&status);
  return g_str_equal (mark, expected);
}
