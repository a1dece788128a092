#include "readers/ctf/fp-ctf-scratch.h"

#include "base/fp-temp-folder.h"

/* LTTng pads each packet to a multiple of this. */
#define PAGE_SIZE 4096
#define BLOCK_SIZE (1 << 20)

void
fp_ctf_scratch_clear (FpCtfScratch *scratch)
{
  g_clear_slist (&scratch->folders, (GDestroyNotify)fp_temp_folder_free);
}

static gboolean
add_link (const char *parent, const char *name, const char *target, GError **error)
{
  g_autoptr (GFile) link = g_file_new_build_filename (parent, name, NULL);
  g_autoptr (GFile) absolute = g_file_new_for_path (target);

  return g_file_make_symbolic_link (link, g_file_peek_path (absolute), NULL, error);
}

const char *
fp_ctf_scratch_link (FpCtfScratch *scratch,
                     const FpCtfFolder *folder,
                     const char *stream_path,
                     GError **error)
{
  FpTempFolder *made = fp_temp_folder_new (folder->metadata_path, error);

  if (made == NULL)
    return NULL;
  scratch->folders = g_slist_prepend (scratch->folders, made);

  const char *parent = made->path;
  if (!add_link (parent, "metadata", folder->metadata_path, error)
      || (stream_path != NULL && !add_link (parent, "stream", stream_path, error)))
    return NULL;
  return parent;
}

static GInputStream *
open_file (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  return (GInputStream *)g_file_read (file, NULL, error);
}

const char *
fp_ctf_scratch_copy (FpCtfScratch *scratch,
                     const FpCtfFolder *folder,
                     const char *stream_path,
                     gsize size,
                     GCancellable *cancellable,
                     GError **error)
{
  const char *parent = fp_ctf_scratch_link (scratch, folder, NULL, error);
  g_autoptr (GInputStream) input = parent != NULL ? open_file (stream_path, error) : NULL;

  if (input == NULL)
    return NULL;

  g_autofree char *copy = g_build_filename (parent, "stream", NULL);
  g_autoptr (GOutputStream) output = fp_temp_folder_create_file (copy, error);
  if (output == NULL || g_output_stream_splice (output, input, 0, cancellable, error) < 0
      || !g_seekable_truncate (G_SEEKABLE (output), (goffset)size, cancellable, error))
    return NULL;
  return parent;
}

gboolean
fp_ctf_guess_stream_ends (const char *stream_path,
                          gsize ends[2],
                          GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (GInputStream) input = open_file (stream_path, error);
  const gsize size = fp_ctf_get_file_size (stream_path);
  const gsize overlap = sizeof (guint32) - 1;
  g_autofree guint8 *block = g_malloc (BLOCK_SIZE + overlap);
  gsize data_end = 0;

  if (input == NULL)
    return FALSE;
  ends[1] = 0;
  for (gsize end = size; end > 0 && ends[1] == 0; end -= MIN (end, BLOCK_SIZE))
    {
      const gsize start = end - MIN (end, BLOCK_SIZE);
      gsize n = 0;

      if (!g_seekable_seek (G_SEEKABLE (input), (goffset)start, G_SEEK_SET, cancellable, error)
          || !g_input_stream_read_all (input, block, end - start + overlap, &n, cancellable, error))
        return FALSE;
      for (gsize i = n; i-- > 0 && ends[1] == 0;)
        {
          if (data_end == 0 && block[i] != 0)
            data_end = start + i + 1;
          if (i + overlap < n && fp_ctf_is_packet_magic (&block[i]))
            ends[1] = start + i;
        }
    }

  const gsize padded_end = (data_end + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE;
  ends[0] = padded_end < size ? padded_end : 0;
  return TRUE;
}
