#include "base/fp-temp-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAX_OPEN_FOLDERS 16

G_LOCK_DEFINE_STATIC (folders);
static GSList *folders;

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  g_remove (path);
  return 0;
}

static void
remove_tree (gpointer folder, gpointer unused)
{
  nftw (((const FpTempFolder *)folder)->path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Keeps the lock, so that no other thread adds a file before the program is gone. */
static void
remove_all (void)
{
  G_LOCK (folders);
  g_slist_foreach (folders, remove_tree, NULL);
}

/* The caller holds the lock. */
static FpTempFolder *
take_path (char *path, const char *label)
{
  static gboolean removes_at_exit;
  FpTempFolder *folder = g_new (FpTempFolder, 1);

  if (!removes_at_exit)
    removes_at_exit = atexit (remove_all) == 0;
  folder->path = path;
  folder->label = g_strdup (label);
  folders = g_slist_prepend (folders, folder);
  return folder;
}

FpTempFolder *
fp_temp_folder_new (const char *label, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (folders));
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "flamepath-XXXXXX", NULL);

  if (g_mkdtemp (path) != NULL)
    return take_path (g_steal_pointer (&path), label);

  const int cause = errno;
  g_autofree char *name = g_filename_display_name (g_get_tmp_dir ());

  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (cause),
               _ ("Cannot make a temporary folder in “%s”: %s"), name, g_strerror (cause));
  return NULL;
}

FpTempFolder *
fp_temp_folder_new_file (const char *template, int mode, int *fd)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (folders));
  g_autofree char *path = g_strdup (template);

  *fd = g_mkstemp_full (path, O_WRONLY | O_CLOEXEC, mode);
  return *fd >= 0 ? take_path (g_steal_pointer (&path), "") : NULL;
}

void
fp_temp_folder_free (FpTempFolder *folder)
{
  remove_tree (folder, NULL);
  G_LOCK (folders);
  folders = g_slist_remove (folders, folder);
  G_UNLOCK (folders);
  g_free (folder->path);
  g_free (folder->label);
  g_free (folder);
}

GOutputStream *
fp_temp_folder_create_file (const char *path, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&G_LOCK_NAME (folders));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *parent = g_path_get_dirname (path);

  /* If either fails, creating the file says why. */
  g_mkdir_with_parents (parent, 0700);
  g_unlink (path);
  return (GOutputStream *)g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, error);
}

static gboolean
end_by_signal (gpointer number)
{
  remove_all ();
  signal (GPOINTER_TO_INT (number), SIG_DFL);
  raise (GPOINTER_TO_INT (number));
  return G_SOURCE_REMOVE;
}

static gpointer
wait_for_signals (gpointer context)
{
  for (;;)
    g_main_context_iteration (context, TRUE);
  return NULL;
}

static void
do_nothing (int number)
{
}

void
fp_temp_folders_remove_on_signals (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  static GMainContext *context;

  if (context != NULL)
    return;
  /* Past `ulimit -f`, a write then fails like any other. Children would inherit SIG_IGN. */
  sigaction (SIGXFSZ, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
  context = g_main_context_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction action;

      /* As under nohup. */
      if (sigaction (numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        continue;

      g_autoptr (GSource) source = g_unix_signal_source_new (numbers[i]);
      g_source_set_callback (source, end_by_signal, GINT_TO_POINTER (numbers[i]), NULL);
      g_source_attach (source, context);
    }
  g_thread_unref (g_thread_new ("signals", wait_for_signals, context));
}
