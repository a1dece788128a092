#include "config.h"

#include "readers/ctf/fp-ctf-babeltrace.h"

#include "base/fp-text.h"
#include "readers/ctf/fp-ctf-helper-config.h"
#include "readers/ctf/fp-ctf-remote-stream.h"
#include "readers/ctf/fp-ctf-scratch.h"

#include <glib/gi18n.h>

/* For the records of all streams that wait for the merge. A busy thread stays on one CPU for a
 * while, and the other CPUs' streams are decoded meanwhile only as far as this allows. */
#define LOOKAHEAD_BYTES (64 << 20)

/* A smaller trace is not worth opening in a second helper. */
#define MIN_SHARED_TRACE_BYTES (4 << 20)

/* One try at opening folders as a trace. */
typedef struct
{
  GPtrArray *folders; /* of FpCtfFolder */
  guint trace;
  guint helper;
  GVariant *streams;
  char *failure;
} Attempt;

struct FpCtfBabeltrace
{
  FpReadContext *context;
  FpCtfPool *pool;
  FpCtfScratch scratch;
  GPtrArray *attempts;
  GPtrArray *streams; /* of FpCtfRemoteStream */
  GPtrArray *problems;
  gboolean with_all_fields;
  gsize *loads; /* the bytes given to each helper */
};

static void
attempt_free (gpointer data)
{
  Attempt *attempt = data;

  g_ptr_array_unref (attempt->folders);
  g_clear_pointer (&attempt->streams, g_variant_unref);
  g_free (attempt->failure);
  g_free (attempt);
}

static void
on_listed (const FpCtfWireHeader *header, void *body, gpointer user_data)
{
  Attempt *attempt = user_data;

  if (header->type == FP_CTF_WIRE_STREAMS)
    attempt->streams = g_variant_new_from_data (G_VARIANT_TYPE ("aa{sv}"), body, header->size,
                                                FALSE, g_free, body);
  else
    attempt->failure = body;
}

static Attempt *
add_attempt (FpCtfBabeltrace *self)
{
  Attempt *attempt = g_new0 (Attempt, 1);

  attempt->folders = g_ptr_array_new ();
  attempt->helper = self->attempts->len % fp_ctf_pool_get_size (self->pool);
  g_ptr_array_add (self->attempts, attempt);
  return attempt;
}

static void
start_attempt (FpCtfBabeltrace *self, Attempt *attempt, const char *const *paths)
{
  attempt->trace = fp_ctf_pool_add_trace (self->pool, paths);
  fp_ctf_pool_request (self->pool, attempt->helper,
                       &(FpCtfRequest){ FP_CTF_WIRE_LIST, attempt->trace, .on_answer = on_listed,
                                        .user_data = attempt });
}

static gboolean
finish_attempt (FpCtfBabeltrace *self, const Attempt *attempt, GError **error)
{
  while (attempt->streams == NULL && attempt->failure == NULL)
    if (!fp_ctf_pool_iterate (self->pool, TRUE))
      return !g_cancellable_set_error_if_cancelled (self->context->cancellable, error);
  if (attempt->failure != NULL)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, _ (attempt->failure));
  return attempt->failure == NULL;
}

/* `path` is NULL after an error. */
static const Attempt *
try_folder (FpCtfBabeltrace *self, const char *path, GError **error)
{
  if (path == NULL)
    return NULL;

  Attempt *attempt = add_attempt (self);
  start_attempt (self, attempt, (const char *const[]){ path, NULL });
  return finish_attempt (self, attempt, error) ? attempt : NULL;
}

static guint
find_idlest_helper (const FpCtfBabeltrace *self)
{
  guint idlest = 0;

  for (guint i = 1; i < fp_ctf_pool_get_size (self->pool); i++)
    if (self->loads[i] < self->loads[idlest])
      idlest = i;
  return idlest;
}

static int
compare_largest_first (gconstpointer a, gconstpointer b)
{
  const gsize size_a = (*(FpCtfRemoteStream *const *)a)->n_bytes_left;
  const gsize size_b = (*(FpCtfRemoteStream *const *)b)->n_bytes_left;
  return (size_a < size_b) - (size_a > size_b);
}

/* `path` is the real name of a stream in a scratch folder. */
static void
add_streams (FpCtfBabeltrace *self, const Attempt *attempt, gsize n_bytes, const char *path)
{
  g_autoptr (GPtrArray) added = g_ptr_array_new ();
  gsize first_files_size = 0;

  for (guint port = 0; port < g_variant_n_children (attempt->streams); port++)
    {
      g_autoptr (GVariant) description = g_variant_get_child_value (attempt->streams, port);
      FpCtfRemoteStream *remote = fp_ctf_remote_stream_new (description, path);

      remote->stream.may_repeat = attempt->folders->len > 1;
      remote->pool = self->pool;
      remote->progress = self->context->progress;
      remote->trace = attempt->trace;
      remote->port = port;
      remote->with_all_fields = self->with_all_fields;
      remote->n_bytes_left = fp_ctf_get_file_size (remote->stream.path);
      first_files_size += remote->n_bytes_left;
      g_ptr_array_add (added, remote);
      g_ptr_array_add (self->streams, remote);
    }

  g_ptr_array_sort (added, compare_largest_first);
  for (guint i = 0; i < added->len; i++)
    {
      FpCtfRemoteStream *remote = added->pdata[i];

      /* Only the first of a stream's files is known, so the rest are shared out in proportion. */
      remote->n_bytes_left
          = (unsigned __int128)remote->n_bytes_left * n_bytes / MAX (first_files_size, 1);
      remote->helper
          = n_bytes < MIN_SHARED_TRACE_BYTES ? attempt->helper : find_idlest_helper (self);
      self->loads[remote->helper] += remote->n_bytes_left;
      fp_progress_add_work (remote->progress, remote->n_bytes_left);
    }
}

static void
report (FpCtfBabeltrace *self, const char *path, const GError *error)
{
  g_ptr_array_add (self->problems,
                   g_strdup_printf (_ ("Cannot read %s: %s."), path, error->message));
}

static gboolean
salvage_whole_packets (FpCtfBabeltrace *self,
                       const FpCtfFolder *folder,
                       const char *path,
                       const gsize ends[2])
{
  for (guint i = 0; i < 2; i++)
    {
      const char *copy = ends[i] > 0 ? fp_ctf_scratch_copy (&self->scratch, folder, path, ends[i],
                                                            self->context->cancellable, NULL)
                                     : NULL;
      const Attempt *attempt = try_folder (self, copy, NULL);

      if (attempt != NULL)
        {
          g_autofree char *kept = fp_format_count ((gint64)ends[i]);
          g_ptr_array_add (
              self->problems,
              g_strdup_printf (
                  _ ("%s is cut short or damaged after byte %s. Its later events are missing."),
                  path, kept));
          add_streams (self, attempt, ends[i], path);
          return TRUE;
        }
    }
  return FALSE;
}

static void
salvage_stream (FpCtfBabeltrace *self, const FpCtfFolder *folder, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GError) read_error = NULL;
  const Attempt *attempt
      = try_folder (self, fp_ctf_scratch_link (&self->scratch, folder, path, &error), &error);
  gsize ends[2];

  if (attempt != NULL)
    add_streams (self, attempt, fp_ctf_get_file_size (path), path);
  else if (!fp_ctf_guess_stream_ends (path, ends, self->context->cancellable, &read_error))
    g_ptr_array_add (self->problems, g_strdup (read_error->message));
  else if (!salvage_whole_packets (self, folder, path, ends))
    report (self, path, error);
}

/* Finds the file at fault: the metadata is tried alone, and then with each stream. */
static void
salvage_folder (FpCtfBabeltrace *self, const FpCtfFolder *folder)
{
  g_autoptr (GError) error = NULL;

  if (fp_ctf_get_file_size (folder->metadata_path) == 0)
    g_ptr_array_add (self->problems, g_strdup_printf (_ ("Cannot read %s: the file is empty."),
                                                      folder->metadata_path));
  else if (folder->is_ctf2 && FP_BT_MIP_VERSION == 0)
    g_ptr_array_add (
        self->problems,
        g_strdup_printf (_ ("Cannot read %s: libbabeltrace2 reads CTF 2 only from version 2.1 on."),
                         folder->metadata_path));
  else if (try_folder (self, fp_ctf_scratch_link (&self->scratch, folder, NULL, &error), &error)
           == NULL)
    report (self, folder->metadata_path, error);
  else
    for (guint i = 0;
         i < folder->stream_paths->len && !g_cancellable_is_cancelled (self->context->cancellable);
         i++)
      salvage_stream (self, folder, folder->stream_paths->pdata[i]);
}

static void
collect_streams (FpCtfBabeltrace *self, const Attempt *attempt)
{
  g_autoptr (GError) error = NULL;
  gsize n_bytes = 0;

  finish_attempt (self, attempt, &error);
  for (guint i = 0;
       i < attempt->folders->len && !g_cancellable_is_cancelled (self->context->cancellable); i++)
    {
      const FpCtfFolder *folder = attempt->folders->pdata[i];
      const Attempt *alone;

      if (error == NULL)
        n_bytes += folder->n_bytes;
      else if (fp_ctf_pool_is_broken (self->pool))
        report (self, folder->path, error);
      else if (attempt->folders->len > 1 && (alone = try_folder (self, folder->path, NULL)) != NULL)
        add_streams (self, alone, folder->n_bytes, NULL);
      else
        salvage_folder (self, folder);
    }
  if (error == NULL)
    add_streams (self, attempt, n_bytes, NULL);
}

/* The chunks and snapshots of one trace open together: only then are losses between them seen. */
static void
start_attempts (FpCtfBabeltrace *self, const GPtrArray *folders)
{
  g_autoptr (GHashTable) by_uuid = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < folders->len; i++)
    {
      FpCtfFolder *folder = folders->pdata[i];
      char *key = folder->uuid != NULL ? folder->uuid : folder->path;

      if (!g_hash_table_contains (by_uuid, key))
        g_hash_table_insert (by_uuid, key, add_attempt (self));
      g_ptr_array_add (((Attempt *)g_hash_table_lookup (by_uuid, key))->folders, folder);
    }

  for (guint i = 0; i < self->attempts->len; i++)
    {
      Attempt *attempt = self->attempts->pdata[i];
      g_autofree const char **paths = g_new0 (const char *, attempt->folders->len + 1);

      for (guint j = 0; j < attempt->folders->len; j++)
        paths[j] = ((const FpCtfFolder *)attempt->folders->pdata[j])->path;
      start_attempt (self, attempt, paths);
    }
}

FpCtfBabeltrace *
fp_ctf_babeltrace_open (FpReadContext *context,
                        const GPtrArray *folders,
                        gboolean with_all_fields,
                        GPtrArray *streams,
                        GPtrArray *problems)
{
  FpCtfBabeltrace *self = g_new0 (FpCtfBabeltrace, 1);

  self->context = context;
  self->problems = problems;
  self->with_all_fields = with_all_fields;
  self->pool = fp_ctf_pool_new (context->cancellable);
  self->attempts = g_ptr_array_new_with_free_func (attempt_free);
  self->streams = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_ctf_remote_stream_free);
  self->loads = g_new0 (gsize, fp_ctf_pool_get_size (self->pool));

  start_attempts (self, folders);
  for (guint i = 0, n = self->attempts->len; i < n; i++)
    collect_streams (self, self->attempts->pdata[i]);
  for (guint i = 0; i < self->streams->len; i++)
    {
      fp_ctf_remote_stream_start (self->streams->pdata[i], LOOKAHEAD_BYTES / self->streams->len);
      g_ptr_array_add (streams, self->streams->pdata[i]);
    }
  return self;
}

void
fp_ctf_babeltrace_free (FpCtfBabeltrace *decoder)
{
  fp_ctf_pool_free (decoder->pool);
  fp_ctf_scratch_clear (&decoder->scratch);
  g_ptr_array_unref (decoder->streams);
  g_ptr_array_unref (decoder->attempts);
  g_free (decoder->loads);
  g_free (decoder);
}
