#include "config.h"

#include "symbols/fp-unpack.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define BLOCK_SIZE 65536

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

static Archive *
new_archive (void)
{
  Archive *archive = archive_read_new ();
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_format_raw (archive);
  archive_read_support_format_empty (archive);
  return archive;
}

static char *
fail_with_archive (Archive *archive, GError **error)
{
  const char *cause = archive_error_string (archive);
  g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("It is damaged or cut short (%s)"),
               cause != NULL ? cause : g_strerror (EIO));
  return NULL;
}

static char *
read_all (
    Archive *archive, gboolean is_text, gsize *size, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) contents = g_string_new (NULL);
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  struct archive_entry *entry;
  const int status = archive_read_next_header (archive, &entry);

  if (status < ARCHIVE_WARN)
    return fail_with_archive (archive, error);
  while (status != ARCHIVE_EOF)
    {
      const la_ssize_t n = archive_read_data (archive, block, BLOCK_SIZE);
      if (n == 0)
        break;
      if (n < 0)
        return fail_with_archive (archive, error);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (is_text && memchr (block, '\0', n) != NULL)
        {
          g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                               _ ("It is neither UTF-8 text nor an ELF binary"));
          return NULL;
        }
      if (contents->len + n > FP_MAX_UNPACKED_SIZE)
        {
          g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT, _ ("It holds more than 1 GiB"));
          return NULL;
        }
      g_string_append_len (contents, block, n);
    }
  *size = contents->len;
  return g_string_free (g_steal_pointer (&contents), FALSE);
}

char *
fp_unpack_text_file (const char *path, GCancellable *cancellable, GError **error)
{
  /* A pipe that nobody writes to would block a plain open() for ever. */
  const int fd = g_file_test (path, G_FILE_TEST_IS_DIR)
                     ? (errno = EISDIR, -1)
                     : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, g_strerror (errno));
      return NULL;
    }
  fcntl (fd, F_SETFL, 0);

  g_autoptr (Archive) archive = new_archive ();
  gsize size;
  char *text = archive_read_open_fd (archive, fd, BLOCK_SIZE) == ARCHIVE_OK
                   ? read_all (archive, TRUE, &size, cancellable, error)
                   : fail_with_archive (archive, error);
  close (fd);
  return text;
}

char *
fp_unpack_data (const void *data, gsize size, gsize *unpacked_size, GError **error)
{
  g_autoptr (Archive) archive = new_archive ();

  if (archive_read_open_memory (archive, data, size) != ARCHIVE_OK)
    return fail_with_archive (archive, error);
  return read_all (archive, FALSE, unpacked_size, NULL, error);
}
