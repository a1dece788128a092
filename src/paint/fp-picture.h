/* Pictures as files. Any thread may write one. */
#pragma once

#include "paint/flame/fp-flame-extent.h"
#include "paint/flame/fp-flame-search.h"
#include "paint/flame/fp-flame-style.h"

typedef enum
{
  FP_PICTURE_SVG,
  FP_PICTURE_PNG,
  FP_PICTURE_PDF
} FpPictureFormat;

/* The longest side, in pixels or points: the largest page that PDF viewers accept. */
#define FP_PICTURE_MAX_SIZE 14400
#define FP_PICTURE_DEFAULT_WIDTH 1200
#define FP_PICTURE_MIN_WIDTH 100

typedef void (*FpDrawFunc) (cairo_t *cr, int width, int height, gpointer user_data);

/* Leaves the stream open. */
gboolean fp_picture_write (GOutputStream *stream,
                           FpPictureFormat format,
                           int width,
                           int height,
                           FpDrawFunc draw,
                           gpointer user_data,
                           GCancellable *cancellable,
                           GError **error);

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
