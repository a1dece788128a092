#include "config.h"

#include "readers/ctf/direct/fp-ctf-direct.h"

#include "base/fp-parallel.h"
#include "readers/ctf/direct/fp-ctf-direct-stream.h"

#include <glib/gi18n.h>

/* A slice and its records fit a core's cache, and are smaller if there are many streams. */
#define MAX_SLICE_BYTES (128 << 10)
#define MIN_SLICE_BYTES (2 << 10)
#define BYTES_FOR_ALL_STREAMS (8 << 20)

/* A trace, with all its rotation chunks or snapshots. */
typedef struct
{
  FpCtfTrace *trace;
  guint index;
  guint n_folders;
  guint64 end; /* of its latest packet, in clock cycles */
} Group;

typedef struct
{
  FpCtfFile file;
  Group *group;
} File;

struct FpCtfDirect
{
  const FpReadContext *context;
  GPtrArray *groups;
  GHashTable *groups_by_uuid;
  GPtrArray *files;
  GPtrArray *streams;
  FpCtfWorkers *workers;
};

static void
group_free (gpointer group)
{
  fp_ctf_trace_free (((Group *)group)->trace);
  g_free (group);
}

static void
file_free (gpointer file)
{
  fp_ctf_file_clear (file);
  g_free (file);
}

FpCtfDirect *
fp_ctf_direct_new (const FpReadContext *context)
{
  FpCtfDirect *self = g_new0 (FpCtfDirect, 1);

  self->context = context;
  self->groups = g_ptr_array_new_with_free_func (group_free);
  self->groups_by_uuid = g_hash_table_new (g_str_hash, g_str_equal);
  self->files = g_ptr_array_new_with_free_func (file_free);
  self->streams = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_ctf_direct_stream_free);
  return self;
}

void
fp_ctf_direct_free (FpCtfDirect *direct)
{
  g_clear_pointer (&direct->workers, fp_ctf_workers_free);
  g_ptr_array_unref (direct->streams);
  g_ptr_array_unref (direct->files);
  g_hash_table_unref (direct->groups_by_uuid);
  g_ptr_array_unref (direct->groups);
  g_free (direct);
}

static FpCtfTrace *
read_metadata (const char *path, GError **error)
{
  const gsize size = fp_ctf_get_file_size (path);
  g_auto (FpCtfWindow) window = { 0 };

  if (size > FP_CTF_MAX_METADATA_BYTES)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_LIMIT, _ ("the metadata is larger than 64 MiB"));
  else if (fp_ctf_window_read (&window, path, 0, size, error))
    return fp_ctf_trace_new (window.bytes.data, window.bytes.len, error);
  return NULL;
}

gboolean
fp_ctf_check_metadata (const FpCtfFolder *folder, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FpCtfTrace) trace = read_metadata (folder->metadata_path, &cause);

  if (trace != NULL || cause->domain != FP_CTF_HOPELESS_ERROR)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static Group *
get_group (FpCtfDirect *self, const FpCtfFolder *folder, GError **error)
{
  Group *group
      = folder->uuid != NULL ? g_hash_table_lookup (self->groups_by_uuid, folder->uuid) : NULL;
  g_autoptr (FpCtfTrace) trace
      = group == NULL ? read_metadata (folder->metadata_path, error) : NULL;

  if (trace == NULL)
    return group;

  const char *uuid
      = folder->uuid != NULL || !trace->schema->is_ctf2 ? folder->uuid : trace->schema->uid;
  if (uuid != NULL && (group = g_hash_table_lookup (self->groups_by_uuid, uuid)) != NULL)
    return group;

  group = g_new (Group, 1);
  *group = (Group){ g_steal_pointer (&trace), self->groups->len };
  g_ptr_array_add (self->groups, group);
  if (uuid != NULL)
    g_hash_table_insert (self->groups_by_uuid, (gpointer)uuid, group);
  return group;
}

gboolean
fp_ctf_direct_add_folder (FpCtfDirect *direct, const FpCtfFolder *folder, GError **error)
{
  Group *group = get_group (direct, folder, error);

  if (group == NULL)
    return FALSE;
  group->n_folders++;
  for (guint i = 0; i < folder->stream_paths->len; i++)
    g_ptr_array_add (direct->files,
                     g_memdup2 (&(File){ { group->trace, folder->stream_paths->pdata[i] }, group },
                                sizeof (File)));
  return TRUE;
}

static void
scan_file (gsize item, gpointer user_data)
{
  const FpCtfDirect *self = user_data;
  fp_ctf_file_scan (self->files->pdata[item], self->context->cancellable);
}

/* Files of one stream compare equal. */
static int
compare_files (gconstpointer a, gconstpointer b)
{
  const File *x = *(File *const *)a, *y = *(File *const *)b;
  const FpCtfStreamClass *stream_class = x->file.stream_class;

  if (x->group != y->group)
    return x->group->index < y->group->index ? -1 : 1;
  if (stream_class != y->file.stream_class)
    return stream_class < y->file.stream_class ? -1 : 1;
  if (!fp_ctf_stream_class_has (stream_class, FP_CTF_ROLE_STREAM)
      || !fp_ctf_stream_class_has (stream_class, FP_CTF_ROLE_BEGIN))
    return strcmp (x->file.path, y->file.path);
  return (x->file.stream_id > y->file.stream_id) - (x->file.stream_id < y->file.stream_id);
}

static guint64
get_end (const File *file)
{
  return g_array_index (file->file.packets, FpCtfPacket, file->file.packets->len - 1).end;
}

/* A tracer stops all buffers within a hundredth of a second. A file that reaches that far lacks
 * nothing, whatever follows its last packet. */
static void
acquit_whole_files (const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    {
      const File *file = files->pdata[i];
      file->group->end = MAX (file->group->end, get_end (file));
    }
  for (guint i = 0; i < files->len; i++)
    {
      File *file = files->pdata[i];
      file->file.is_cut_short
          &= file->group->end - get_end (file) > file->file.stream_class->frequency / 100;
    }
}

static void
add_streams (FpCtfDirect *self, GPtrArray *files)
{
  g_ptr_array_sort (files, compare_files);
  for (guint first = 0, end; first < files->len; first = end)
    {
      for (end = first + 1;
           end < files->len && compare_files (&files->pdata[first], &files->pdata[end]) == 0;)
        end++;

      FpCtfDirectStream *direct
          = fp_ctf_direct_stream_new ((FpCtfFile *const *)files->pdata + first, end - first);
      direct->stream.may_repeat = ((const File *)files->pdata[first])->group->n_folders > 1;
      g_ptr_array_add (self->streams, direct);
    }
}

void
fp_ctf_direct_open (FpCtfDirect *direct,
                    gboolean with_all_fields,
                    GPtrArray *streams,
                    GPtrArray *problems)
{
  g_autoptr (GPtrArray) readable = g_ptr_array_new ();

  fp_parallel_for (direct->files->len, scan_file, direct);
  for (guint i = 0; i < direct->files->len; i++)
    {
      FpCtfFile *file = direct->files->pdata[i];

      if (file->problem != NULL)
        g_ptr_array_add (problems, g_steal_pointer (&file->problem));
      if (file->stream_class != NULL)
        g_ptr_array_add (readable, file);
    }
  acquit_whole_files (readable);
  add_streams (direct, readable);

  if (direct->streams->len > 0)
    direct->workers = fp_ctf_workers_new ();
  for (guint i = 0; i < direct->streams->len; i++)
    {
      FpCtfDirectStream *stream = direct->streams->pdata[i];

      stream->workers = direct->workers;
      stream->context = direct->context;
      stream->source.with_all_fields = with_all_fields;
      stream->source.slice_bytes
          = CLAMP (BYTES_FOR_ALL_STREAMS / direct->streams->len, MIN_SLICE_BYTES, MAX_SLICE_BYTES);
      fp_progress_add_work (direct->context->progress, stream->n_bytes);
      g_ptr_array_add (streams, stream);
    }
}

/* The times of a packet's first event, and if `to_end`, of its last. */
static FpTime
find_last_event (const FpCtfSource *source, guint packet)
{
  FpCtfPlace place = { packet, packet + 1 };
  FpRange range = FP_CTF_NO_RANGE;
  g_auto (FpCtfWorkspace) workspace = { 0 };

  while (place.packet < place.end_packet)
    {
      FpCtfSlice slice = { 0 };

      fp_ctf_slice_decode (&slice, source, &place, &workspace);
      if (slice.words.len > 0)
        fp_ctf_widen_to_events (&range, (const FpCtfRecord *)slice.words.data,
                                (const FpCtfRecord *)(slice.words.data + slice.words.len));
      FP_COLUMN_CLEAR (slice.words);
      g_free (slice.cause);
    }
  g_free (place.registers);
  return range.to;
}

FpTime
fp_ctf_direct_find_end (const FpCtfStream *stream)
{
  const FpCtfSource *source = &((const FpCtfDirectStream *)stream)->source;
  FpTime end = FP_TIME_MIN;

  /* An idle CPU's last packets are empty. */
  for (guint packet = source->packets->len; stream->has_clock && end == FP_TIME_MIN && packet > 0;
       packet--)
    end = find_last_event (source, packet - 1);
  return end;
}
