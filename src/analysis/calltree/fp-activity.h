/* How busy some threads were over a whole recording, in a fixed number of equal bins. */
#pragma once

#include "model/fp-recording.h"

#define FP_ACTIVITY_N_BINS 2048

/* The best measure that the recording has. */
typedef enum
{
  FP_ACTIVITY_CPU,   /* nanoseconds on a CPU */
  FP_ACTIVITY_CALLS, /* function entries and exits */
  FP_ACTIVITY_SAMPLES,
} FpActivityKind;

typedef struct
{
  FpActivityKind kind;
  FpRange range;
  double bins[FP_ACTIVITY_N_BINS];
  guint8 lost[FP_ACTIVITY_N_BINS]; /* whether the tracer may have discarded events there */
} FpActivity;

/* Fails only if cancelled. Free it with g_free(). */
FpActivity *fp_activity_new (const FpRecording *recording,
                             const FpThreadId *threads,
                             gsize n_threads,
                             GCancellable *cancellable,
                             GError **error);
