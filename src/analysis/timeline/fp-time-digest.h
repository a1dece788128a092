/* The summaries of a whole recording, which all its time graphs share. Any thread may use it. */
#pragma once

#include "model/fp-recording.h"
#include "timeline/fp-gauge-summary.h"
#include "timeline/fp-summaries.h"

typedef struct
{
  FpStateSummary states;
  FP_COLUMN (FpLaneSummary) lanes; /* the recorded ones, or else the inferred one */
} FpThreadDigest;

typedef struct
{
  FpStackId *jumps;
  FpStateSummary *cpus;
  FpGaugeSummary *gauges;
  /* Losses that overlap are one. Their ranges are on the reference clock, and never empty. */
  FP_COLUMN (FpLoss) losses;
  FP_COLUMN (FpTime) loss_ends;
} FpHostDigest;

typedef struct
{
  const FpRecording *recording;
  FpHostDigest *hosts;
  FpThreadDigest **threads; /* each made when it is first wanted */
} FpTimeDigest;

/* It lasts as long as the recording. */
FpTimeDigest *fp_time_digest_get (const FpRecording *recording);

/* The first call for a thread reads all its columns. */
const FpThreadDigest *fp_time_digest_get_thread (FpTimeDigest *digest, FpThreadId thread);

/* The index of the first loss that ends after `time`, or the number of losses. */
gsize fp_host_digest_find_loss (const FpHostDigest *host, FpTime time);
