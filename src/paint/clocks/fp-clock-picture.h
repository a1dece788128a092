/* The map and the pairs' plots as one page. */
#pragma once

#include "paint/clocks/fp-clock-plot.h"
#include "paint/fp-picture.h"

#define FP_CLOCK_PICTURE_MAX_PAIRS 24

typedef struct
{
  const FpRecording *recording;
  const FpHostPair *pair; /* NULL for the first FP_CLOCK_PICTURE_MAX_PAIRS, the used ones first */
  gboolean has_map;
  guint plots; /* a bit for each FpClockPlotKind */
  int width;
  const FpPalette *palette;
} FpClockPicture;

gboolean fp_picture_write_clocks (GOutputStream *stream,
                                  FpPictureFormat format,
                                  const FpClockPicture *picture,
                                  GCancellable *cancellable,
                                  GError **error);
