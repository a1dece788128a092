/* Puts hosts on one clock: matching, an analysis for each pair, reduction and evaluation. */
#pragma once

#include "model/fp-sync.h"

/* A host is named as in FpSyncHost. */
typedef struct
{
  const char *host;
  gint64 offset; /* added to its times */
} FpClockOffset;

/* A zeroed one asks for the convex hull and the best reference. */
typedef struct
{
  FpSyncAnalysis analysis;
  gboolean keep_clocks;  /* fit, but apply only `offsets` */
  const char *reference; /* or NULL */
  const FpClockOffset *offsets;
  gsize n_offsets;
  const char *round_trip_file; /* or NULL */
  gsize max_packets; /* the most that the matchers hold, over all hosts; 0 for 16 million */
} FpSyncOptions;

/* The most that an offset may be, either way: about 73 years. */
#define FP_MAX_CLOCK_OFFSET (G_GINT64_CONSTANT (1) << 61)

/* Fails for a host name that no capture has, and for a bad file of round trips. */
FpSync *fp_synchronize (FpCapture *const *captures,
                        guint n_captures,
                        const FpSyncOptions *options,
                        GCancellable *cancellable,
                        GError **error);
