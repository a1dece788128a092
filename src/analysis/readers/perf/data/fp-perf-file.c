#include "config.h"

#include "readers/perf/data/fp-perf-file.h"

#include "base/fp-column.h"
#include "base/fp-temp-folder.h"

#include <glib/gi18n-lib.h>

#define STREAM_HEADER_SIZE 16
#define FEATURES_OFFSET 72
#define N_FEATURES 256
#define SECTION_SIZE 16
#define MIN_ATTR_SIZE 64
#define MAX_ATTRS 100000
#define MAX_PARTS 8192

/* Past either of these, the oldest records go out without waiting for the end of their round. */
#define MAX_QUEUED (1 << 23)
#define MAX_BLOCKS (((gsize)512 << 20) / FP_PERF_BLOCK_SIZE)

typedef struct
{
  FpTime time;
  guint64 serial;
  const guint8 *bytes;
  FpPerfBlock *block; /* a reference, or NULL */
} Queued;

typedef struct
{
  FpPerfStream *stream;
  FpTime latest;
  gboolean has_ended;
} Part;

struct FpPerfFile
{
  FpPerfMetadata metadata;
  FpPerfProblems problems;
  GCancellable *cancellable;
  gboolean is_swapped;
  FP_COLUMN (Part) parts;
  gsize part; /* the one that is being read */
  gsize n_blocks;

  /* perf empties each CPU's buffer in turn, and calls that a round. A record may be older than
   * those of the round before its own, but not than those of the round before that. */
  FP_COLUMN (Queued) heap;
  guint64 n_read;
  FpTime latest;
  FpTime latest_of_round;
  FpTime complete_until;
  FpTime now; /* of the last record that went out */

  GPtrArray *unreleased; /* blocks */
  gsize n_unreleased;
};

static GMappedFile *
map_input (FpInput *input, GError **error)
{
  if (fp_input_get_path (input) != NULL && !fp_input_is_compressed (input))
    return g_mapped_file_new (fp_input_get_path (input), FALSE, error);

  /* The mapping outlasts the folder. */
  g_autoptr (FpTempFolder) folder = fp_temp_folder_new ("perf", error);
  g_autofree char *path = folder != NULL ? g_build_filename (folder->path, "data", NULL) : NULL;
  g_autoptr (GOutputStream) copy = path != NULL ? fp_temp_folder_create_file (path, error) : NULL;
  gsize length;

  if (copy == NULL)
    return NULL;
  for (const char *block; (block = fp_input_read_block (input, &length)) != NULL;)
    if (!g_output_stream_write_all (copy, block, length, NULL, NULL, error))
      return NULL;
  return g_output_stream_close (copy, NULL, error) ? g_mapped_file_new (path, FALSE, error) : NULL;
}

static FpBytes
get_bytes (const FpPerfFile *self, GMappedFile *file)
{
  return (FpBytes){ (const guint8 *)g_mapped_file_get_contents (file),
                    g_mapped_file_get_length (file), self->is_swapped };
}

/* An offset and a size. */
static FpBytes
take_section (FpBytes *from, FpBytes file)
{
  const guint64 offset = fp_bytes_take_64 (from);

  return fp_bytes_get_part (file, offset, fp_bytes_take_64 (from));
}

static void
add_part (FpPerfFile *self, GMappedFile *file, FpBytes data, FpProgress *progress)
{
  FP_COLUMN_APPEND (self->parts,
                    (Part){ fp_perf_stream_new (file, data, &self->n_blocks, progress) });
}

/* The bitmap is made of the recorder's longs, whose size only the host name's bit gives away. */
static gboolean
has_feature (FpBytes header, guint feature)
{
  const gsize size
      = (fp_bytes_get_number (header, FEATURES_OFFSET, 8) >> FP_PERF_FEATURE_HOST & 1) == 0
                && (fp_bytes_get_number (header, FEATURES_OFFSET, 4) >> FP_PERF_FEATURE_HOST & 1)
            ? 4
            : 8;
  const guint64 word
      = fp_bytes_get_number (header, FEATURES_OFFSET + feature / (8 * size) * size, size);

  return (word >> feature % (8 * size) & 1) != 0;
}

static void
read_features (FpPerfFile *self, FpBytes header, FpBytes table, FpBytes file)
{
  for (guint feature = 0; feature < N_FEATURES; feature++)
    if (has_feature (header, feature))
      {
        const FpBytes data = take_section (&table, file);

        self->problems.is_cut_short |= data.is_short || table.is_short;
        fp_perf_metadata_add_feature (&self->metadata, feature, data);
      }
}

static gboolean
read_attrs (FpPerfFile *self, FpBytes attrs, guint64 entry_size, FpBytes file)
{
  gsize id_room = file.left; /* as the events' lists could all be the whole file */

  if (entry_size < MIN_ATTR_SIZE + SECTION_SIZE || attrs.left / entry_size > MAX_ATTRS)
    return FALSE;
  while (attrs.left >= entry_size)
    {
      const FpBytes attr = fp_bytes_take (&attrs, entry_size - SECTION_SIZE);
      const FpBytes ids = take_section (&attrs, file);

      if (ids.left > id_room)
        return FALSE;
      id_room -= ids.left;
      fp_perf_metadata_add_attr (&self->metadata, attr, ids);
    }
  return self->metadata.attrs->len > 0;
}

/* "data.0", "data.1" and so on, beside "data". */
static gboolean
add_thread_parts (FpPerfFile *self, const char *path, FpProgress *progress, GError **error)
{
  for (guint i = 0; i < MAX_PARTS; i++)
    {
      g_autofree char *name = g_strdup_printf ("%s.%u", path != NULL ? path : "", i);

      if (path == NULL || !g_file_test (name, G_FILE_TEST_IS_REGULAR))
        break;

      g_autoptr (GMappedFile) file = g_mapped_file_new (name, FALSE, error);
      if (file == NULL)
        return FALSE;
      fp_progress_add_work (progress, g_mapped_file_get_length (file));
      add_part (self, file, get_bytes (self, file), progress);
    }
  if (self->parts.len == 1)
    g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                         _ ("Its samples are in files such as “data.0”, which are not beside it"));
  return self->parts.len > 1;
}

static gboolean
read_header (
    FpPerfFile *self, GMappedFile *mapped, FpInput *input, FpProgress *progress, GError **error)
{
  self->is_swapped = fp_bytes_get_number (get_bytes (self, mapped), 8, 8) > G_MAXUINT32;

  const FpBytes file = get_bytes (self, mapped);
  const FpBytes header = fp_bytes_get_part (file, 0, fp_bytes_get_number (file, 8, 8));
  FpProgress *own_progress = fp_input_is_compressed (input) ? NULL : progress;
  FpBytes fields = header, rest = file;

  fp_bytes_take (&fields, STREAM_HEADER_SIZE);
  if (header.left == STREAM_HEADER_SIZE)
    {
      fp_bytes_take (&rest, STREAM_HEADER_SIZE);
      add_part (self, mapped, rest, own_progress);
      return TRUE;
    }

  const guint64 entry_size = fp_bytes_take_64 (&fields);
  const FpBytes attrs = take_section (&fields, file);
  fp_bytes_take (&rest, fp_bytes_take_64 (&fields));

  const guint64 data_size = fp_bytes_take_64 (&fields);
  if (fields.is_short || rest.is_short || !read_attrs (self, attrs, entry_size, file))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("Its header is damaged or cut short"));
      return FALSE;
    }

  const gboolean is_whole = data_size > 0 && data_size <= rest.left;
  self->problems.is_unfinished = data_size == 0;
  self->problems.is_cut_short = data_size > rest.left;
  add_part (self, mapped, fp_bytes_take (&rest, is_whole ? data_size : rest.left), own_progress);
  if (is_whole)
    read_features (self, header, rest, file);
  return !has_feature (header, FP_PERF_FEATURE_FOLDER)
         || add_thread_parts (self, fp_input_get_path (input), progress, error);
}

FpPerfFile *
fp_perf_file_open (FpInput *input, FpProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GMappedFile) mapped = map_input (input, &failure);

  if (mapped == NULL)
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT, failure->message);
      return NULL;
    }

  g_autoptr (FpPerfFile) self = g_new0 (FpPerfFile, 1);
  fp_perf_metadata_init (&self->metadata);
  self->cancellable = cancellable;
  self->complete_until = -1;
  self->unreleased = g_ptr_array_new_with_free_func ((GDestroyNotify)fp_perf_block_unref);
  return read_header (self, mapped, input, progress, error) ? g_steal_pointer (&self) : NULL;
}

void
fp_perf_file_free (FpPerfFile *self)
{
  for (gsize i = 0; i < self->heap.len; i++)
    g_clear_pointer (&self->heap.data[i].block, fp_perf_block_unref);
  for (gsize i = 0; i < self->parts.len; i++)
    fp_perf_stream_free (self->parts.data[i].stream);
  g_ptr_array_unref (self->unreleased);
  FP_COLUMN_CLEAR (self->heap);
  FP_COLUMN_CLEAR (self->parts);
  fp_perf_metadata_clear (&self->metadata);
  g_free (self->problems.damage);
  g_free (self);
}

const FpPerfMetadata *
fp_perf_file_get_metadata (const FpPerfFile *self)
{
  return &self->metadata;
}

const FpPerfProblems *
fp_perf_file_get_problems (const FpPerfFile *self)
{
  return &self->problems;
}

static inline gboolean
is_before (const Queued *a, const Queued *b)
{
  return a->time != b->time ? a->time < b->time : a->serial < b->serial;
}

static void
push (FpPerfFile *self, Queued added)
{
  gsize i = self->heap.len;

  FP_COLUMN_APPEND (self->heap, added);
  for (; i > 0 && is_before (&added, &self->heap.data[(i - 1) / 2]); i = (i - 1) / 2)
    self->heap.data[i] = self->heap.data[(i - 1) / 2];
  self->heap.data[i] = added;
}

static Queued
pop (FpPerfFile *self)
{
  Queued *heap = self->heap.data;
  const gsize n = --self->heap.len;
  const Queued first = heap[0], last = heap[n];
  gsize i = 0;

  for (gsize child; (child = 2 * i + 1) < n; i = child)
    {
      child += child + 1 < n && is_before (&heap[child + 1], &heap[child]);
      if (!is_before (&heap[child], &last))
        break;
      heap[i] = heap[child];
    }
  heap[i] = last;
  return first;
}

static void
apply_own_record (FpPerfFile *self, guint32 type, FpBytes record)
{
  FpPerfMetadata *metadata = &self->metadata;
  FpBytes body = record;

  fp_bytes_take (&body, FP_PERF_RECORD_HEADER_SIZE);
  if (type == FP_PERF_RECORD_FINISHED_ROUND && self->parts.len == 1)
    {
      self->complete_until = self->latest_of_round;
      self->latest_of_round = self->latest;
    }
  else if (type == FP_PERF_RECORD_ATTR && metadata->attrs->len < MAX_ATTRS)
    {
      const FpBytes attr
          = fp_bytes_take (&body, MAX (fp_bytes_get_number (body, 4, 4), MIN_ATTR_SIZE));
      fp_perf_metadata_add_attr (metadata, attr, body);
    }
  else if (type == FP_PERF_RECORD_TRACING_DATA)
    {
      fp_bytes_take (&body, fp_bytes_get_number (record, 6, 2) - FP_PERF_RECORD_HEADER_SIZE);
      fp_perf_metadata_add_feature (metadata, FP_PERF_FEATURE_TRACING_DATA, body);
    }
  else if (type == FP_PERF_RECORD_FEATURE)
    {
      const guint64 feature = fp_bytes_take_64 (&body);
      fp_perf_metadata_add_feature (metadata, feature, body);
    }
  else if (type == FP_PERF_RECORD_BUILD_ID)
    fp_perf_metadata_add_feature (metadata, FP_PERF_FEATURE_BUILD_IDS, record);
  else if (type == FP_PERF_RECORD_EVENT_UPDATE)
    fp_perf_metadata_update_attr (metadata, body);
  self->problems.has_hardware_trace |= type == FP_PERF_RECORD_HARDWARE_TRACE;
}

/* A record with no time of its own stays behind the one before it. */
static void
add_record (FpPerfFile *self, Part *part, FpBytes bytes, FpPerfBlock *block)
{
  const guint32 type = fp_bytes_get_number (bytes, 0, 4);
  FpPerfRecord record;

  if (type >= FP_PERF_RECORD_ATTR)
    apply_own_record (self, type, bytes);
  else if (self->metadata.attrs->len == 0
           || !fp_perf_record_parse (&record, &self->metadata, bytes, TRUE))
    self->problems.n_bad_records++;
  else
    {
      part->latest = MAX (part->latest, record.time);
      self->latest = MAX (self->latest, record.time);
      push (self, (Queued){ record.has_time ? record.time : part->latest, self->n_read, bytes.at,
                            block != NULL ? fp_perf_block_ref (block) : NULL });
    }
}

static void
end_part (FpPerfFile *self, Part *part)
{
  guint64 offset;

  part->has_ended = TRUE;
  if (!fp_perf_stream_find_damage (part->stream, &offset) || self->problems.damage != NULL)
    return;
  self->problems.damage
      = self->part == 0
            ? g_strdup_printf (_ ("It is damaged or cut short at byte %lu."), (gulong)offset)
            : g_strdup_printf (_ ("Its part “data.%lu” is damaged or cut short at byte %lu."),
                               (gulong)self->part - 1, (gulong)offset);
}

/* The parts of a folder have no rounds, so they are read abreast. NULL once all have ended. */
static Part *
choose_part (FpPerfFile *self)
{
  Part *parts = self->parts.data;

  if (parts[self->part].has_ended || self->n_read % 256 == 0)
    for (gsize i = 0; i < self->parts.len; i++)
      if (!parts[i].has_ended
          && (parts[self->part].has_ended || parts[i].latest < parts[self->part].latest))
        self->part = i;
  return parts[self->part].has_ended ? NULL : &parts[self->part];
}

static gboolean
can_pop (const FpPerfFile *self)
{
  return self->heap.len > 0
         && (self->heap.data[0].time <= self->complete_until || self->heap.len >= MAX_QUEUED
             || self->n_blocks >= MAX_BLOCKS + self->parts.len);
}

static gboolean
fill_heap (FpPerfFile *self)
{
  FpPerfBlock *block;
  FpBytes bytes;

  for (Part *part; !can_pop (self) && (part = choose_part (self)) != NULL;)
    if (fp_poll_cancelled (++self->n_read, self->cancellable, NULL))
      return FALSE;
    else if (fp_perf_stream_read (part->stream, &bytes, &block))
      add_record (self, part, bytes, block);
    else
      end_part (self, part);
  return self->heap.len > 0;
}

gboolean
fp_perf_file_read (FpPerfFile *self, FpPerfRecord *record)
{
  while (fill_heap (self))
    {
      const Queued next = pop (self);
      FpBytes bytes = { next.bytes, FP_PERF_RECORD_HEADER_SIZE, self->is_swapped };

      bytes.left = fp_bytes_get_number (bytes, 6, 2);
      self->n_unreleased += bytes.left;
      if (next.block != NULL)
        g_ptr_array_add (self->unreleased, next.block);
      fp_perf_metadata_finish (&self->metadata);
      if (fp_perf_record_parse (record, &self->metadata, bytes, FALSE))
        {
          if (record->has_dummy_time)
            record->time = self->now;
          self->now = MAX (self->now, record->time);
          return TRUE;
        }
      self->problems.n_bad_records++;
    }
  return FALSE;
}

void
fp_perf_file_release (FpPerfFile *self)
{
  g_ptr_array_set_size (self->unreleased, 0);
  self->n_unreleased = 0;
}

gsize
fp_perf_file_count_unreleased (const FpPerfFile *self)
{
  return self->n_unreleased;
}

void
fp_perf_file_turn_pages (FpPerfFile *self, gsize size)
{
  for (gsize i = 0; i < self->parts.len; i++)
    fp_perf_stream_turn_pages (self->parts.data[i].stream, size / self->parts.len);
}
