#include "load/fp-archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <sys/statvfs.h>

#define MAX_ARCHIVES 64
#define MAX_ENTRIES 1000000
#define MANY_ENTRIES 10000
#define MAX_UNPACKED_SIZE ((guint64)256 << 30)
#define TAR_MAGIC_OFFSET 257

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

typedef struct
{
  Archive *archive;
  GCancellable *cancellable;
  guint64 limit;
  guint64 size;
  gboolean is_damaged;
  gint64 first_bad_header; /* its offset, or -1 */
} Unpacking;

/* Links are made last, so that nothing is written through one. */
typedef struct
{
  char *path;
  char *destination; /* inside the folder too */
} Link;

static FpConfidence
probe (const char *head, gsize length)
{
  return g_str_has_prefix (head, "PK\3\4")
                 || (length > TAR_MAGIC_OFFSET
                     && g_str_has_prefix (head + TAR_MAGIC_OFFSET, "ustar")
                     && memchr (head, '\0', TAR_MAGIC_OFFSET) != NULL)
             ? FP_CONFIDENCE_CERTAIN
             : FP_CONFIDENCE_NONE;
}

static la_ssize_t
read_block (Archive *archive, void *input, const void **block)
{
  gsize length = 0;

  *block = fp_input_read_block (input, &length);
  return *block != NULL ? (la_ssize_t)length : 0;
}

static int
open_archive (Archive *archive, FpInput *input)
{
  archive_read_support_format_tar (archive);
  archive_read_support_format_zip_streamable (archive);
  /* After a bad header, zeros in that file's data would pass for the archive's end. */
  archive_read_set_format_option (archive, "tar", "read_concatenated_archives", "1");
  return archive_read_open (archive, input, NULL, read_block, NULL);
}

static gboolean
is_entry (int status)
{
  return status >= ARCHIVE_WARN && status != ARCHIVE_EOF;
}

/* Passes over bad headers. libarchive gives names in the locale's encoding, and gives none where
 * that cannot spell them. */
static int
read_header (Archive *archive, struct archive_entry **entry, gint64 *first_bad)
{
  static locale_t utf8;
  static gsize is_ready;
  int status;

  if (g_once_init_enter (&is_ready))
    {
      utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL);
      g_once_init_leave (&is_ready, TRUE);
    }

  const locale_t previous = uselocale (utf8);
  while ((status = archive_read_next_header (archive, entry)) == ARCHIVE_RETRY)
    if (*first_bad < 0)
      *first_bad = archive_read_header_position (archive);
  /* The entry keeps these conversions. */
  if (is_entry (status))
    {
      archive_entry_pathname (*entry);
      archive_entry_hardlink (*entry);
      archive_entry_symlink (*entry);
    }
  uselocale (previous);
  return status;
}

/* Making a million files takes minutes, and counting them seconds. A pipe cannot be read twice. */
static gboolean
is_seen_to_hold_too_many (const FpInput *original, GCancellable *cancellable)
{
  const char *path = fp_input_get_path (original);
  g_autoptr (FpInput) input = path != NULL ? fp_input_open (path, NULL, cancellable, NULL) : NULL;
  g_autoptr (Archive) archive = archive_read_new ();
  struct archive_entry *entry;
  gulong n_entries = 0;

  if (input == NULL || open_archive (archive, input) < ARCHIVE_WARN)
    return FALSE;
  while (n_entries <= MAX_ENTRIES && is_entry (read_header (archive, &entry, &(gint64){ 0 })))
    n_entries++;
  return n_entries > MAX_ENTRIES;
}

/* It leaves a tenth of the free space to other programs. */
static guint64
get_size_limit (const char *folder)
{
  struct statvfs disk;

  return statvfs (folder, &disk) == 0
             ? MIN ((guint64)disk.f_bavail * disk.f_frsize / 10 * 9, MAX_UNPACKED_SIZE)
             : MAX_UNPACKED_SIZE;
}

static gboolean
check_size (const Unpacking *unpacking, guint64 more, GError **error)
{
  if (more <= unpacking->limit - unpacking->size)
    return TRUE;

  g_autofree char *limit = g_format_size (unpacking->limit);
  g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
               _ ("it unpacks to more than the %s that Flamepath takes in “%s”. Unpack it "
                  "elsewhere, and open the folder"),
               limit, g_get_tmp_dir ());
  return FALSE;
}

static gboolean
unpack_file (Unpacking *unpacking, struct archive_entry *entry, const char *path, GError **error)
{
  if (!check_size (unpacking, archive_entry_size (entry), error))
    return FALSE;

  g_autoptr (GOutputStream) output = fp_temp_folder_create_file (path, error);
  const void *block;
  size_t length;
  la_int64_t offset;
  int status;

  if (output == NULL)
    return FALSE;
  /* The offsets skip the holes of a sparse file. */
  while ((status = archive_read_data_block (unpacking->archive, &block, &length, &offset))
         == ARCHIVE_OK)
    {
      if (!check_size (unpacking, length, error)
          || !g_seekable_seek (G_SEEKABLE (output), offset, G_SEEK_SET, NULL, error)
          || (length > 0
              && !g_output_stream_write_all (output, block, length, NULL, unpacking->cancellable,
                                             error)))
        return FALSE;
      unpacking->size += length;
    }
  unpacking->is_damaged = status != ARCHIVE_EOF;
  if (!unpacking->is_damaged && archive_entry_sparse_count (entry) > 0
      && !g_seekable_truncate (G_SEEKABLE (output), archive_entry_size (entry), NULL, error))
    return FALSE;
  return g_output_stream_close (output, NULL, error);
}

/* Against the root, ".." can go no higher, so that no entry can reach outside the folder. */
static char *
place_inside (const FpTempFolder *folder, const char *name)
{
  g_autofree char *inside = g_canonicalize_filename (name, "/");

  return g_build_filename (folder->path, inside, NULL);
}

/* The name in the archive of what a link leads to, or NULL for another kind of entry. */
static char *
get_destination (struct archive_entry *entry)
{
  const char *symbolic = archive_entry_symlink (entry);

  if (symbolic == NULL || g_path_is_absolute (symbolic))
    return g_strdup (symbolic != NULL ? symbolic : archive_entry_hardlink (entry));

  g_autofree char *parent = g_path_get_dirname (archive_entry_pathname (entry));
  return g_build_filename (parent, symbolic, NULL);
}

static void
clear_link (gpointer data)
{
  Link *link = data;

  g_free (link->path);
  g_free (link->destination);
}

/* Returns how many lead to nothing in the archive. */
static gulong
make_links (const GArray *links)
{
  gulong n_broken = 0;

  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = &g_array_index (links, Link, i);
      g_autofree char *parent = g_path_get_dirname (link->path);
      g_autoptr (GFile) file = g_file_new_for_path (link->path);

      /* A failure shows below. */
      g_mkdir_with_parents (parent, 0700);
      g_file_make_symbolic_link (file, link->destination, NULL, NULL);
    }
  for (guint i = 0; i < links->len; i++)
    if (!g_file_test (g_array_index (links, Link, i).path, G_FILE_TEST_EXISTS))
      {
        g_unlink (g_array_index (links, Link, i).path);
        n_broken++;
      }
  return n_broken;
}

static gboolean
read_file (FpReadContext *context, FpInput *input, GError **error)
{
  if (context->archives->len >= MAX_ARCHIVES)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
                   _ ("a recording can take at most %d archives, nested ones included"),
                   MAX_ARCHIVES);
      return FALSE;
    }

  g_autoptr (FpTempFolder) folder = fp_temp_folder_new (fp_input_get_name (input), error);
  if (folder == NULL)
    return FALSE;

  g_autoptr (Archive) archive = archive_read_new ();
  Unpacking unpacking
      = { archive, context->cancellable, get_size_limit (folder->path), .first_bad_header = -1 };
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  struct archive_entry *entry;
  gulong n_entries = 0;
  gulong n_skipped = 0;

  g_array_set_clear_func (links, clear_link);

  int status = open_archive (archive, input);
  while (status >= ARCHIVE_WARN && !unpacking.is_damaged
         && is_entry (status = read_header (archive, &entry, &unpacking.first_bad_header)))
    {
      const char *entry_name = archive_entry_pathname (entry);
      g_autofree char *target = entry_name != NULL ? place_inside (folder, entry_name) : NULL;
      g_autofree char *destination = entry_name != NULL ? get_destination (entry) : NULL;

      if (++n_entries > MAX_ENTRIES
          || (n_entries == MANY_ENTRIES && is_seen_to_hold_too_many (input, context->cancellable)))
        {
          g_set_error (error, FP_ERROR, FP_ERROR_LIMIT, _ ("it holds more than %'d files"),
                       MAX_ENTRIES);
          return FALSE;
        }
      if (destination != NULL)
        g_array_append_vals (
            links, &(Link){ g_steal_pointer (&target), place_inside (folder, destination) }, 1);
      else if (target == NULL || archive_entry_filetype (entry) != AE_IFREG)
        n_skipped += archive_entry_filetype (entry) != AE_IFDIR;
      else if (!unpack_file (&unpacking, entry, target, error))
        return FALSE;
    }
  n_skipped += make_links (links);

  /* A compressed file's checksum follows the archive's last entry. */
  for (gsize length; status == ARCHIVE_EOF && fp_input_read_block (input, &length) != NULL;)
    continue;

  const char *name = fp_input_get_name (input);
  const char *cause = archive_error_string (archive) != NULL ? archive_error_string (archive) : "";
  if (status != ARCHIVE_EOF && unpacking.size == 0)
    {
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("it cannot be unpacked (%s)"), cause);
      return FALSE;
    }
  if (status != ARCHIVE_EOF)
    fp_read_context_warn (context, _ ("Only the start of %s could be unpacked (%s)."), name, cause);
  if (unpacking.first_bad_header >= 0)
    fp_read_context_warn (
        context, _ ("%s is damaged at byte %'lu, so at least one of its files is missing."), name,
        (gulong)unpacking.first_bad_header);
  if (n_skipped > 0)
    fp_read_context_warn (
        context,
        ngettext (
            "%s holds %'lu special file or link that leads out of it, which was not unpacked.",
            "%s holds %'lu special files or links that lead out of it, which were not unpacked.",
            n_skipped),
        name, n_skipped);
  g_ptr_array_add (context->archives, g_steal_pointer (&folder));
  return TRUE;
}

char *
fp_archive_get_root (const FpTempFolder *archive)
{
  g_autoptr (GDir) dir = g_dir_open (archive->path, 0, NULL);
  g_autofree char *only = NULL;

  /* macOS packs the attributes of files under such names. */
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if (!g_str_has_prefix (name, "._") && !g_str_equal (name, "__MACOSX"))
      {
        if (only != NULL)
          return g_strdup (archive->path);
        only = g_build_filename (archive->path, name, NULL);
      }
  return only != NULL ? g_steal_pointer (&only) : g_strdup (archive->path);
}

void
fp_archives_relabel (const GPtrArray *archives, char **message)
{
  GString *text = g_string_new (*message);

  /* The last first, since a nested archive's label is a path in an earlier one. */
  for (guint i = archives->len; i-- > 0;)
    {
      const FpTempFolder *archive = archives->pdata[i];
      g_string_replace (text, archive->path, archive->label, 0);
    }
  g_free (*message);
  *message = g_string_free (text, FALSE);
}

const FpInputFormat fp_archive_format = {
  .name = "archive",
  .probe = probe,
  .read = read_file,
  .gives = FP_GIVES_FILES,
};
