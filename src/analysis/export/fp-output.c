#include "export/fp-output.h"

#include "base/fp-files.h"
#include "base/fp-temp-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define DRAIN_SIZE 65536
#define MAX_LINKS 40

void
fp_output_init (FpOutput *output, GOutputStream *stream, GCancellable *cancellable)
{
  *output = (FpOutput){ g_string_new (NULL), stream, cancellable };
}

void
fp_output_clear (FpOutput *output)
{
  if (output->text != NULL)
    g_string_free (g_steal_pointer (&output->text), TRUE);
  g_clear_error (&output->error);
}

static void
write_text (FpOutput *output)
{
  if (output->error == NULL)
    g_output_stream_write_all (output->stream, output->text->str, output->text->len, NULL,
                               output->cancellable, &output->error);
  g_string_truncate (output->text, 0);
}

gboolean
fp_output_drain (FpOutput *output)
{
  if (output->text->len >= DRAIN_SIZE)
    write_text (output);
  return output->error == NULL;
}

gboolean
fp_output_finish (FpOutput *output, GError **error)
{
  write_text (output);
  if (output->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&output->error));
  return FALSE;
}

static gboolean
write_and_close (gpointer opened,
                 FpWriteFunc write,
                 gpointer user_data,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GOutputStream) stream = opened;

  return stream != NULL && write (stream, user_data, cancellable, error)
         && g_output_stream_close (stream, cancellable, error);
}

/* A file that is being written. Where it can, it has no name until it is whole, so that nothing
 * stays however the program ends. Otherwise it has a hidden name, which a signal removes. That is
 * beside the target, because the Flatpak's document portal makes no folders. */
typedef struct
{
  int fd;
  char *parent;
  FpTempFolder *name; /* or NULL */
} Draft;

static void
clear_draft (Draft *draft)
{
  if (draft->fd >= 0)
    close (draft->fd);
  g_clear_pointer (&draft->name, fp_temp_folder_free);
  g_free (draft->parent);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draft, clear_draft)

/* These four set errno if they fail. */

static gboolean
open_named (Draft *draft, mode_t mode, int *fd)
{
  g_autofree char *template = g_build_filename (draft->parent, ".flamepath-XXXXXX", NULL);

  draft->name = fp_temp_folder_new_file (template, (int)mode, fd);
  return draft->name != NULL;
}

static gboolean
open_draft (Draft *draft, mode_t mode)
{
  if (g_file_test ("/proc/self/fd", G_FILE_TEST_IS_DIR))
    draft->fd = open (draft->parent, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  return draft->fd >= 0 || open_named (draft, mode, &draft->fd);
}

static gboolean
link_draft (const Draft *draft, const char *path)
{
  g_autofree char *unnamed = g_strdup_printf ("/proc/self/fd/%d", draft->fd);

  return linkat (AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Only a rename replaces a file in one step, and only a file with a name can be renamed. */
static gboolean
publish_draft (Draft *draft, const char *target)
{
  int placeholder;

  fp_file_mark_as_export (draft->fd);
  if (draft->name == NULL && link_draft (draft, target))
    return TRUE;
  if (draft->name == NULL
      && (!open_named (draft, 0600, &placeholder) || close (placeholder) != 0
          || g_unlink (draft->name->path) != 0 || !link_draft (draft, draft->name->path)))
    return FALSE;
  /* A network file system reports a failed write only as the file is closed. */
  return close (g_steal_fd (&draft->fd)) == 0 && g_rename (draft->name->path, target) == 0;
}

static gboolean
report_failure (const char *path, GError **error)
{
  const int cause = errno;
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), _ ("Cannot write “%s”: %s"), name,
               g_strerror (cause));
  return FALSE;
}

/* Unlike realpath(), it also leads to a file that is not there yet. NULL for a loop. */
static char *
follow_links (const char *path)
{
  g_autofree char *place = g_strdup (path);

  for (int i = 0; i <= MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (place, NULL);
      g_autofree char *parent = g_path_get_dirname (place);

      if (link == NULL)
        return g_steal_pointer (&place);
      g_free (place);
      place = g_build_filename (g_path_is_absolute (link) ? "" : parent, link, NULL);
    }
  errno = ELOOP;
  return NULL;
}

/* g_file_replace() would rewrite a linked file in place, and so lose it on a failure. */
gboolean
fp_write_file (
    GFile *file, FpWriteFunc write, gpointer user_data, GCancellable *cancellable, GError **error)
{
  const char *path = g_file_peek_path (file);
  GStatBuf old;
  const gboolean exists = path != NULL && g_stat (path, &old) == 0;

  /* A device or a pipe has no old contents to keep. */
  if (exists && !S_ISREG (old.st_mode))
    return write_and_close (g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, error), write,
                            user_data, cancellable, error);
  if (path == NULL)
    return write_and_close (
        g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error), write,
        user_data, cancellable, error);

  g_autofree char *target = follow_links (path);
  if (target == NULL)
    return report_failure (path, error);

  g_auto (Draft) draft = { -1, g_path_get_dirname (target) };
  if ((exists && g_access (target, W_OK) != 0)
      || !open_draft (&draft, exists ? old.st_mode & 0777 : 0666))
    return report_failure (path, error);
  if (exists)
    fchmod (draft.fd, old.st_mode & 0777);
  return write_and_close (g_unix_output_stream_new (draft.fd, FALSE), write, user_data, cancellable,
                          error)
         && (publish_draft (&draft, target) || report_failure (path, error));
}
