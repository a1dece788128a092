#include "config.h"

#include "readers/ctf/fp-ctf-folder.h"

#include "base/fp-files.h"
#include "readers/ctf/fp-ctf-reader.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#define METADATA_MAGIC 0x75d11d57u
#define UUID_SIZE 16
#define METADATA_MAJOR_OFFSET 35
#define CTF2_RECORD_SEPARATOR '\x1e'

/* The start of a file, padded with NULs. */
typedef struct
{
  char bytes[4096];
} Head;

static gboolean
has_magic (const void *bytes, guint32 magic)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return word == magic || word == GUINT32_SWAP_LE_BE (magic);
}

static gboolean
read_head (const char *path, Head *head, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) input = g_file_read (file, NULL, error);

  *head = (Head){ 0 };
  return input != NULL
         && g_input_stream_read_all (G_INPUT_STREAM (input), head->bytes, sizeof head->bytes - 1,
                                     NULL, NULL, error);
}

static GPtrArray *
list_children (const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);
  const char *name;

  if (dir == NULL)
    return NULL;

  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  while ((name = g_dir_read_name (dir)) != NULL)
    if (name[0] != '.')
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  fp_sort_paths (paths);
  return paths;
}

FpCtfFolder *
fp_ctf_folder_new (const char *path, GError **error)
{
  g_autofree char *metadata_path = g_build_filename (path, "metadata", NULL);
  g_autoptr (GPtrArray) children = list_children (path, error);
  Head head;

  if (children == NULL || !read_head (metadata_path, &head, error))
    return NULL;

  FpCtfFolder *self = g_new0 (FpCtfFolder, 1);
  self->path = g_strdup (path);
  self->metadata_path = g_steal_pointer (&metadata_path);
  self->n_metadata_bytes = fp_ctf_get_file_size (self->metadata_path);
  self->is_ctf2 = head.bytes[0] == CTF2_RECORD_SEPARATOR;
  if (has_magic (head.bytes, METADATA_MAGIC))
    {
      self->uuid = g_base64_encode ((const guchar *)head.bytes + sizeof (guint32), UUID_SIZE);
      self->is_ctf2 = head.bytes[METADATA_MAJOR_OFFSET] == 2;
    }

  self->stream_paths = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < children->len; i++)
    {
      const gsize size = fp_ctf_get_file_size (children->pdata[i]);
      if (size == 0 || g_str_equal (children->pdata[i], self->metadata_path)
          || fp_file_is_export (children->pdata[i]))
        continue;
      g_ptr_array_add (self->stream_paths, g_strdup (children->pdata[i]));
      self->n_bytes += size;
    }
  return self;
}

void
fp_ctf_folder_free (FpCtfFolder *folder)
{
  g_ptr_array_unref (folder->stream_paths);
  g_free (folder->path);
  g_free (folder->metadata_path);
  g_free (folder->uuid);
  g_free (folder);
}

static gboolean
looks_like_metadata (const Head *head)
{
  return has_magic (head->bytes, METADATA_MAGIC) || g_str_has_prefix (head->bytes, "/* CTF ")
         || (head->bytes[0] == CTF2_RECORD_SEPARATOR
             && strstr (head->bytes, "\"preamble\"") != NULL)
         || g_regex_match_simple (
             "\\btrace\\s*\\{[^}]*\\bbyte_order\\s*=|\\btypealias\\s+integer\\s*\\{", head->bytes,
             G_REGEX_RAW, 0);
}

/* Metadata that is unreadable, or ruined beside real streams, counts: the user must hear of it. */
static gboolean
is_trace (const char *folder, const GPtrArray *children)
{
  g_autofree char *metadata_path = g_build_filename (folder, "metadata", NULL);
  Head head;

  if (!g_file_test (metadata_path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  if (!read_head (metadata_path, &head, NULL) || looks_like_metadata (&head))
    return TRUE;
  for (guint i = 0; i < children->len; i++)
    if (fp_ctf_get_file_size (children->pdata[i]) > 0 && read_head (children->pdata[i], &head, NULL)
        && fp_ctf_is_packet_magic (head.bytes))
      return TRUE;
  return FALSE;
}

/* It may lead to the whole disk, with every trace on it. */
static gboolean
is_linked_sysroot (const char *path)
{
  return g_str_has_suffix (path, "/sysroot") && g_file_test (path, G_FILE_TEST_IS_SYMLINK);
}

static gboolean
find_below (
    FpReadContext *context, const char *root, gboolean descend, GPtrArray *folders, GError **error)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new_with_free_func (g_free);
  g_auto (FpIndex) visited = { 0 };

  if (fp_visit_folder (&visited, root))
    g_ptr_array_add (pending, g_strdup (root));

  for (guint next = 0; next < pending->len; next++)
    {
      const char *folder = pending->pdata[next];
      g_autoptr (GError) problem = NULL;
      g_autoptr (GPtrArray) children = list_children (folder, next == 0 ? error : &problem);

      if ((children == NULL && next == 0)
          || g_cancellable_set_error_if_cancelled (context->cancellable, error))
        return FALSE;
      if (children == NULL)
        {
          fp_read_context_warn (context, "%s", problem->message);
          continue;
        }
      if (is_trace (folder, children))
        g_ptr_array_add (folders, g_strdup (folder));
      for (guint i = 0; descend && i < children->len; i++)
        if (!is_linked_sysroot (children->pdata[i])
            && fp_visit_folder (&visited, children->pdata[i]))
          g_ptr_array_add (pending, g_strdup (children->pdata[i]));
    }
  return TRUE;
}

gboolean
fp_ctf_find_traces (FpReadContext *context, const char *path, GPtrArray *folders, GError **error)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *parent = g_path_get_dirname (path);
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    {
      const char *cause = g_strerror (errno);
      g_autofree char *shown = g_filename_display_name (path);
      g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("Cannot read %s: %s"), shown, cause);
      return FALSE;
    }
  if (S_ISDIR (status.st_mode))
    return find_below (context, path, TRUE, folders, error);
  return !g_str_equal (name, "metadata") || find_below (context, parent, FALSE, folders, error);
}

GPtrArray *
fp_ctf_open_folders (const char *const *paths, GPtrArray *problems)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_ctf_folder_free);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (GError) error = NULL;
      FpCtfFolder *folder = fp_ctf_folder_new (paths[i], &error);

      if (folder != NULL)
        g_ptr_array_add (folders, folder);
      else
        g_ptr_array_add (problems, g_strdup (error->message));
    }
  return folders;
}
