/* What a time graph can show: its tracks, with the summaries that make any zoom cheap to draw.
 * Immutable and reference-counted; make it on a worker thread. */
#pragma once

#include "calltree/fp-aggregate.h"

typedef struct FpTimeModel FpTimeModel;

typedef struct
{
  /* NULL for all threads. */
  const FpThreadId *threads;
  gsize n_threads;

  /* A critical path, in order of time, or none. It is copied, and its threads are always shown. */
  const FpSpan *path;
  gsize n_spans;

  /* Shows just the path, over its own range: a row for each of its threads, with its share. */
  gboolean path_only;
} FpTimeQuery;

/* Fails for a recording with no times. */
FpTimeModel *fp_time_model_new (FpRecording *recording,
                                const FpTimeQuery *query,
                                GCancellable *cancellable,
                                GError **error);
FpTimeModel *fp_time_model_ref (FpTimeModel *model);
void fp_time_model_unref (FpTimeModel *model);

FpRecording *fp_time_model_get_recording (const FpTimeModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpTimeModel, fp_time_model_unref)
