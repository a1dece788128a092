/* The records of one mapped file in the order in which they were written, decompressed. */
#pragma once

#include "base/fp-bytes.h"
#include "base/fp-progress.h"

/* The kinds of record that are newer than some kernels' headers, or are perf's own. */
enum
{
  FP_PERF_RECORD_DEFERRED_CHAIN = 22,
  FP_PERF_RECORD_ATTR = 64,
  FP_PERF_RECORD_TRACING_DATA = 66,
  FP_PERF_RECORD_BUILD_ID = 67,
  FP_PERF_RECORD_FINISHED_ROUND = 68,
  FP_PERF_RECORD_HARDWARE_TRACE = 71,
  FP_PERF_RECORD_EVENT_UPDATE = 78,
  FP_PERF_RECORD_FEATURE = 80,
  FP_PERF_RECORD_COMPRESSED = 81,
  FP_PERF_RECORD_COMPRESSED_2 = 83,
};

#define FP_PERF_RECORD_HEADER_SIZE 8
#define FP_PERF_BLOCK_SIZE ((gsize)1 << 20)

/* Decompressed records, which last as long as a reference to their block. */
typedef struct FpPerfBlock FpPerfBlock;

FpPerfBlock *fp_perf_block_ref (FpPerfBlock *block);
void fp_perf_block_unref (FpPerfBlock *block);

typedef struct FpPerfStream FpPerfStream;

/* `data` is the part of `file` that holds records. `n_blocks` counts the blocks that exist. */
FpPerfStream *
fp_perf_stream_new (GMappedFile *file, FpBytes data, gsize *n_blocks, FpProgress *progress);
void fp_perf_stream_free (FpPerfStream *self);

/* The next record with its header and all that belongs to it, or FALSE at the end. `block` is
 * borrowed, and NULL for a record that lies in the file. */
gboolean fp_perf_stream_read (FpPerfStream *self, FpBytes *record, FpPerfBlock **block);

/* Whether it ended at something that is no whole record, and if so at which byte of the file. */
gboolean fp_perf_stream_find_damage (const FpPerfStream *self, guint64 *offset);

/* Maps the pages of the next `size` bytes, and gives back those that were read long ago. Another
 * thread may call it while the stream is not being read. */
void fp_perf_stream_turn_pages (FpPerfStream *self, gsize size);
