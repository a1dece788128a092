#include "export/fp-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define DRAIN_SIZE 65536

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

  g_autofree char *resolved = realpath (path, NULL);
  const char *target = resolved != NULL ? resolved : path;
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *draft = g_build_filename (folder, ".flamepath-XXXXXX", NULL);
  const int fd = exists && g_access (target, W_OK) != 0
                     ? -1
                     : g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC,
                                       exists ? (int)(old.st_mode & 0777) : 0666);

  if (fd >= 0
      && !write_and_close (g_unix_output_stream_new (fd, TRUE), write, user_data, cancellable,
                           error))
    {
      g_unlink (draft);
      return FALSE;
    }
  if (fd >= 0 && g_rename (draft, target) == 0)
    return TRUE;

  const int cause = errno;
  g_autofree char *name = g_filename_display_name (path);
  if (fd >= 0)
    g_unlink (draft);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), _ ("Cannot write “%s”: %s"), name,
               g_strerror (cause));
  return FALSE;
}
