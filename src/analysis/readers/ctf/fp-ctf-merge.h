/* Puts the streams of one host in order of time. */
#pragma once

#include "base/fp-memory.h"
#include "model/fp-builder.h"
#include "readers/ctf/fp-ctf-stream.h"

typedef void (*FpCtfEventFunc) (const FpCtfEvent *event, gpointer user_data);

/* Takes entries and exits of the thread that `event` names. The first is at the event's time, and
 * the rest keep their distance from it. They may pass other threads' calls, but no other event. */
typedef void (*FpCtfCallsFunc) (const FpCtfEvent *event,
                                const FpBareCall *calls,
                                guint n_calls,
                                gpointer user_data);

/* Called where a kernel buffer's events stop, with the time at which they resume. */
typedef void (*FpCtfGapFunc) (guint32 cpu, FpRange gap, gpointer user_data);

typedef struct FpCtfMerge FpCtfMerge;

typedef struct
{
  FpRange range;             /* of the events to take, on the host's clock */
  FpMemoryGuard *guard;      /* or NULL */
  FpCtfCallsFunc calls_func; /* if not NULL, takes most calls in place of the event function */
  void (*trim_func) (gpointer user_data); /* if not NULL, is called every few megabytes */
} FpCtfMergeOptions;

/* Reads the first batch of each of `streams` (of FpCtfStream). */
FpCtfMerge *
fp_ctf_merge_new (const GPtrArray *streams, FpBuilder *builder, const FpCtfMergeOptions *options);
void fp_ctf_merge_free (FpCtfMerge *merge);

/* If buffers that hold events of `kind` have wrapped, the time from which all of them have theirs.
 * Otherwise FP_TIME_MIN. Ask before running. */
FpTime fp_ctf_merge_find_wrap_time (const FpCtfMerge *merge, FpCtfKind kind);

/* Calls `func` for each event, and gives the builder the count, the losses and the warnings.
 * It stops early if the builder fails or the streams are cancelled. */
void fp_ctf_merge_run (FpCtfMerge *merge,
                       FpCtfEventFunc func,
                       FpCtfGapFunc gap_func,
                       gpointer user_data);

/* Instead of running: reads no further than it must to tell the time at which the trace starts.
 * Returns FALSE if it has no event. */
gboolean fp_ctf_merge_find_start (FpCtfMerge *merge, FpTime *start);

/* Instead of running: takes one record, and calls `func` if it is an event. FALSE at the end. */
gboolean fp_ctf_merge_step (FpCtfMerge *merge, FpCtfEventFunc func, gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfMerge, fp_ctf_merge_free)
