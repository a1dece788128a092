/* The round-trip times that a user measured: lines of "SOURCE DESTINATION MILLISECONDS", one for
 * each direction. An end is an address or a host's name. */
#pragma once

#include "model/fp-sync.h"

typedef struct FpRoundTrips FpRoundTrips;

FpRoundTrips *fp_round_trips_load (const char *path, const FpSync *sync, GError **error);
void fp_round_trips_free (FpRoundTrips *round_trips);

/* In nanoseconds, or -1. The flow's addresses come before the hosts. */
gint64 fp_round_trips_find (const FpRoundTrips *round_trips,
                            const FpPacketFlow *flow,
                            guint32 sender,
                            guint32 receiver);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpRoundTrips, fp_round_trips_free)
