/* Steps through the calls of the functions whose names match, in order of time. */
#pragma once

#include "calltree/fp-statistic.h"

#include <gio/gio.h>

/* A call, with what orders it among those that begin at the same time. */
typedef struct
{
  FpCall call;
  guint32 lane;
  gsize step;
  guint32 depth;
} FpCallPlace;

/* Moves `place` to the next (1) or previous (-1) matching call in `threads`, an array of
 * FpThreadIds, going round at the ends. FALSE if there is none, or if cancelled. */
gboolean fp_find_call (const FpRecording *recording,
                       const GArray *threads,
                       const GRegex *regex,
                       int direction,
                       FpCallPlace *place,
                       GCancellable *cancellable);
