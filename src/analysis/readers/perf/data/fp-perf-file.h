/* A perf.data of any form: a file, a stream, or the folder of `perf record --threads`. It gives the
 * kernel's records in order of time, and keeps perf's own as metadata. */
#pragma once

#include "base/fp-input.h"
#include "readers/perf/data/fp-perf-record.h"
#include "readers/perf/data/fp-perf-stream.h"

typedef struct FpPerfFile FpPerfFile;

/* What could not be read, so far. */
typedef struct
{
  gboolean is_unfinished; /* perf did not live to complete the header */
  gboolean is_cut_short;
  gboolean has_hardware_trace;
  guint64 n_bad_records;
  char *damage; /* where reading stopped early, as a sentence; or NULL */
} FpPerfProblems;

/* A pipe or a compressed file is read to its end, into a temporary file. */
FpPerfFile *
fp_perf_file_open (FpInput *input, FpProgress *progress, GCancellable *cancellable, GError **error);
void fp_perf_file_free (FpPerfFile *self);

/* Of a stream, it is known once the first record has been read. */
const FpPerfMetadata *fp_perf_file_get_metadata (const FpPerfFile *self);
const FpPerfProblems *fp_perf_file_get_problems (const FpPerfFile *self);

/* FALSE at the end, or once cancelled. A record lasts until fp_perf_file_release(). */
gboolean fp_perf_file_read (FpPerfFile *self, FpPerfRecord *record);
void fp_perf_file_release (FpPerfFile *self);

/* How many bytes of records have been read since then. */
gsize fp_perf_file_count_unreleased (const FpPerfFile *self);

/* See fp_perf_stream_turn_pages(). */
void fp_perf_file_turn_pages (FpPerfFile *self, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPerfFile, fp_perf_file_free)
