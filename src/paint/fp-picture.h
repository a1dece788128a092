/* Pictures as files. Any thread may write one. */
#pragma once

#include "paint/fp-palette.h"

#include <gio/gio.h>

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
