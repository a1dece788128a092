#include "readers/perf/data/fp-perf-stream.h"

#include <sys/mman.h>
#include <zstd.h>

/* A multiple of any size of page. */
#define PAGE_GROUP ((gsize)1 << 16)
#define PROGRESS_STEP ((gsize)1 << 20)

struct FpPerfBlock
{
  gsize *n_blocks;
  guint8 data[FP_PERF_BLOCK_SIZE];
};

struct FpPerfStream
{
  GMappedFile *file;
  FpBytes rest;
  gsize *n_blocks;
  FpProgress *progress;
  gsize reported; /* these three are offsets in the file */
  gsize mapped_from;
  gsize mapped_to;
  gboolean is_damaged;

  /* All compressed records form one stream, in which a record may straddle two of them. */
  ZSTD_DStream *decoder;
  ZSTD_inBuffer packed;
  gboolean may_hold_more; /* the decoder filled the block */
  FpPerfBlock *block;
  FpBytes unpacked; /* what is unread of the block */
};

FpPerfBlock *
fp_perf_block_ref (FpPerfBlock *block)
{
  return g_rc_box_acquire (block);
}

static void
clear_block (gpointer block)
{
  --*((FpPerfBlock *)block)->n_blocks;
}

void
fp_perf_block_unref (FpPerfBlock *block)
{
  g_rc_box_release_full (block, clear_block);
}

FpPerfStream *
fp_perf_stream_new (GMappedFile *file, FpBytes data, gsize *n_blocks, FpProgress *progress)
{
  FpPerfStream *self = g_new0 (FpPerfStream, 1);

  self->file = g_mapped_file_ref (file);
  self->rest = data;
  self->n_blocks = n_blocks;
  self->progress = progress;
  return self;
}

void
fp_perf_stream_free (FpPerfStream *self)
{
  g_clear_pointer (&self->block, fp_perf_block_unref);
  ZSTD_freeDStream (self->decoder);
  g_mapped_file_unref (self->file);
  g_free (self);
}

static gsize
get_offset (const FpPerfStream *self)
{
  return GPOINTER_TO_SIZE (self->rest.at)
         - GPOINTER_TO_SIZE (g_mapped_file_get_contents (self->file));
}

/* Leaves `from` as it is unless it starts with a whole record. */
static inline gboolean
take_record (FpBytes *from, FpBytes *record)
{
  const guint32 type = fp_bytes_get_number (*from, 0, 4);
  const gsize size = fp_bytes_get_number (*from, 6, 2);
  /* These two do not count their contents in their size. */
  const guint64 extra = type == FP_PERF_RECORD_TRACING_DATA     ? fp_bytes_get_number (*from, 8, 4)
                        : type == FP_PERF_RECORD_HARDWARE_TRACE ? fp_bytes_get_number (*from, 8, 8)
                                                                : 0;

  if (size < FP_PERF_RECORD_HEADER_SIZE || size > from->left || extra > from->left - size)
    return FALSE;
  *record = fp_bytes_take (from, size + extra);
  return TRUE;
}

static void
start_block (FpPerfStream *self)
{
  FpPerfBlock *block = g_rc_box_new (FpPerfBlock);

  block->n_blocks = self->n_blocks;
  ++*self->n_blocks;
  if (self->unpacked.left > 0)
    memcpy (block->data, self->unpacked.at, self->unpacked.left);
  g_clear_pointer (&self->block, fp_perf_block_unref);
  self->block = block;
  self->unpacked = (FpBytes){ block->data, self->unpacked.left, self->rest.is_swapped };
}

static gboolean
decompress (FpPerfStream *self)
{
  if (self->decoder == NULL)
    self->decoder = ZSTD_createDStream ();
  if (self->decoder == NULL || self->unpacked.left > G_MAXUINT16)
    return FALSE;
  if (self->block == NULL || self->may_hold_more)
    start_block (self);

  const gsize start = self->unpacked.at - self->block->data;
  ZSTD_outBuffer out = { self->block->data, FP_PERF_BLOCK_SIZE, start + self->unpacked.left };
  if (ZSTD_isError (ZSTD_decompressStream (self->decoder, &out, &self->packed)))
    return FALSE;
  self->unpacked.left = out.pos - start;
  self->may_hold_more = out.pos == out.size;
  return TRUE;
}

static void
report_progress (FpPerfStream *self)
{
  const gsize offset = get_offset (self);

  if (offset - self->reported < PROGRESS_STEP)
    return;
  fp_progress_advance (self->progress, offset - self->reported);
  self->reported = offset;
}

gboolean
fp_perf_stream_read (FpPerfStream *self, FpBytes *record, FpPerfBlock **block)
{
  while (!self->is_damaged)
    {
      *block = self->block;
      if (self->unpacked.left > 0 && take_record (&self->unpacked, record))
        return TRUE;
      if (self->packed.pos < self->packed.size || self->may_hold_more)
        {
          self->is_damaged = !decompress (self);
          continue;
        }
      if (!take_record (&self->rest, record))
        {
          self->is_damaged = self->rest.left > 0 || self->unpacked.left > 0;
          break;
        }
      report_progress (self);

      const guint32 type = fp_bytes_get_number (*record, 0, 4);
      *block = NULL;
      if (type != FP_PERF_RECORD_COMPRESSED && type != FP_PERF_RECORD_COMPRESSED_2)
        return TRUE;
      fp_bytes_take (record, FP_PERF_RECORD_HEADER_SIZE);
      if (type == FP_PERF_RECORD_COMPRESSED_2)
        *record = fp_bytes_take (record, fp_bytes_take_64 (record));
      self->packed = (ZSTD_inBuffer){ record->at, record->left };
      self->is_damaged = record->is_short;
    }
  return FALSE;
}

gboolean
fp_perf_stream_find_damage (const FpPerfStream *self, guint64 *offset)
{
  *offset = get_offset (self);
  return self->is_damaged;
}

/* Either advice may fail, and only speed or memory depends on it. */
void
fp_perf_stream_turn_pages (FpPerfStream *self, gsize size)
{
  char *contents = g_mapped_file_get_contents (self->file);
  const gsize offset = get_offset (self);
  const gsize from = (offset - MIN (offset, 2 * size)) / PAGE_GROUP * PAGE_GROUP;
  const gsize to = (offset + MIN (self->rest.left, size)) / PAGE_GROUP * PAGE_GROUP;
  const gsize unmapped = MAX (self->mapped_to, offset / PAGE_GROUP * PAGE_GROUP);

  if (from > self->mapped_from)
    madvise (contents + self->mapped_from, from - self->mapped_from, MADV_DONTNEED);
  if (to > unmapped)
    madvise (contents + unmapped, to - unmapped, MADV_POPULATE_READ);
  self->mapped_from = from;
  self->mapped_to = to;
}
