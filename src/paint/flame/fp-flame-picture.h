/* A flame graph as a file. Any thread may write one. */
#pragma once

#include "paint/flame/fp-flame-extent.h"
#include "paint/flame/fp-flame-search.h"
#include "paint/flame/fp-flame-style.h"
#include "paint/fp-picture.h"

typedef struct
{
  const char *title;           /* plain text, or NULL */
  int width;                   /* 0 for FP_PICTURE_DEFAULT_WIDTH */
  FpFlameStyle style;          /* a NULL palette means the light one */
  FpFlameExtent extent;        /* a zeroed one for all of the graph */
  const FpFlameSearch *search; /* or NULL */
} FpFlamePicture;

/* As tall as its stacks. Rows that would pass FP_PICTURE_MAX_SIZE are left out, and the picture
 * says how many. */
gboolean fp_picture_write_flame (GOutputStream *stream,
                                 FpPictureFormat format,
                                 const FpFlameLayout *layout,
                                 const FpFlamePicture *picture,
                                 GCancellable *cancellable,
                                 GError **error);
