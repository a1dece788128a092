#include "config.h"

#include "readers/ctf/fp-ctf-decoder.h"

#include "readers/ctf/direct/fp-ctf-direct.h"
#include "readers/ctf/direct/fp-ctf-schema.h"
#include "readers/ctf/fp-ctf-babeltrace.h"
#include "readers/ctf/fp-ctf-helper-config.h"

#include <glib/gi18n.h>

static int
compare_longest_metadata_first (gconstpointer a, gconstpointer b)
{
  const FpCtfFolder *x = *(FpCtfFolder *const *)a, *y = *(FpCtfFolder *const *)b;
  return (x->n_metadata_bytes < y->n_metadata_bytes) - (x->n_metadata_bytes > y->n_metadata_bytes);
}

static FpDecoder
get_choice (const FpReadContext *context)
{
  if (context->options.decoder == FP_DECODER_ANY && g_getenv ("FLAMEPATH_CTF_HELPER") != NULL)
    return FP_DECODER_BABELTRACE;
  return context->options.decoder;
}

static void
add_problem (FpCtfDecoder *self, const FpCtfFolder *folder, const GError *error)
{
  g_ptr_array_add (self->problems, g_strdup_printf (_ ("Cannot read %s: %s."),
                                                    folder->metadata_path, error->message));
}

static void
leave_to_babeltrace (FpCtfDecoder *self, FpCtfFolder *folder, GPtrArray *rest)
{
  g_autoptr (GError) error = NULL;

  if (fp_ctf_check_metadata (folder, &error))
    g_ptr_array_add (rest, folder);
  else
    add_problem (self, folder, error);
}

/* Adds to `rest` the folders that are left for libbabeltrace2. */
static void
open_directly (FpCtfDecoder *self,
               const FpReadContext *context,
               gboolean with_all_fields,
               GPtrArray *rest)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  g_ptr_array_extend (sorted, self->folders, NULL, NULL);
  g_ptr_array_sort (sorted, compare_longest_metadata_first);
  self->direct = fp_ctf_direct_new (context);
  for (guint i = 0; i < sorted->len && !g_cancellable_is_cancelled (context->cancellable); i++)
    {
      FpCtfFolder *folder = sorted->pdata[i];
      g_autoptr (GError) error = NULL;

      if (fp_ctf_direct_add_folder (self->direct, folder, &error))
        continue;
      g_debug ("Not decoded directly: %s: %s", folder->metadata_path, error->message);
      if (error->domain == FP_CTF_HOPELESS_ERROR || get_choice (context) == FP_DECODER_DIRECT
          || (folder->is_ctf2 && FP_BT_MIP_VERSION == 0))
        add_problem (self, folder, error);
      else
        g_ptr_array_add (rest, folder);
    }
  fp_ctf_direct_open (self->direct, with_all_fields, self->streams, self->problems);
}

/* The order decides which host is first and whose clock offset is used, so it is the folders'. */
static int
compare_by_folder (gconstpointer a, gconstpointer b, gpointer ranks)
{
  g_autofree char *x = g_path_get_dirname ((*(FpCtfStream *const *)a)->path);
  g_autofree char *y = g_path_get_dirname ((*(FpCtfStream *const *)b)->path);

  return GPOINTER_TO_INT (g_hash_table_lookup (ranks, x))
         - GPOINTER_TO_INT (g_hash_table_lookup (ranks, y));
}

static void
sort_streams (const FpCtfDecoder *self)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->folders->len; i++)
    g_hash_table_insert (
        ranks, g_path_get_dirname (((const FpCtfFolder *)self->folders->pdata[i])->metadata_path),
        GINT_TO_POINTER (i));
  g_ptr_array_sort_with_data (self->streams, compare_by_folder, ranks);
}

FpCtfDecoder *
fp_ctf_decoder_open (FpReadContext *context, const char *const *paths, gboolean with_all_fields)
{
  FpCtfDecoder *self = g_new0 (FpCtfDecoder, 1);
  g_autoptr (GPtrArray) rest = g_ptr_array_new ();

  self->streams = g_ptr_array_new ();
  self->problems = g_ptr_array_new_with_free_func (g_free);
  self->folders = fp_ctf_open_folders (paths, self->problems);
  if (get_choice (context) == FP_DECODER_BABELTRACE)
    for (guint i = 0; i < self->folders->len; i++)
      leave_to_babeltrace (self, self->folders->pdata[i], rest);
  else
    open_directly (self, context, with_all_fields, rest);
  if (rest->len > 0)
    self->babeltrace
        = fp_ctf_babeltrace_open (context, rest, with_all_fields, self->streams, self->problems);
  if (self->direct != NULL)
    sort_streams (self);
  return self;
}

void
fp_ctf_decoder_free (FpCtfDecoder *decoder)
{
  g_clear_pointer (&decoder->babeltrace, fp_ctf_babeltrace_free);
  g_clear_pointer (&decoder->direct, fp_ctf_direct_free);
  g_ptr_array_unref (decoder->streams);
  g_ptr_array_unref (decoder->problems);
  g_ptr_array_unref (decoder->folders);
  g_free (decoder);
}
