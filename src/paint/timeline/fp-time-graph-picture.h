/* A time graph as a file. Any thread may write one. */
#pragma once

#include "paint/fp-picture.h"
#include "paint/timeline/fp-time-graph-model.h"

typedef struct
{
  const char *title;        /* plain text, or NULL */
  int width;                /* 0 for FP_PICTURE_DEFAULT_WIDTH */
  const FpPalette *palette; /* NULL for the light one */
  FpRange range;            /* an empty one for all of the model */
} FpTimePicture;

/* As tall as its rows. Those that would pass FP_PICTURE_MAX_SIZE are left out, and the picture says
 * so. */
gboolean fp_picture_write_time_graph (GOutputStream *stream,
                                      FpPictureFormat format,
                                      FpTimeModel *model,
                                      const FpTimePicture *picture,
                                      GCancellable *cancellable,
                                      GError **error);

/* Whether the recording has samples with times, and nothing that a timeline draws. */
gboolean fp_time_graph_has_only_samples (const FpRecording *recording);
