#include "config.h"

#include "paint/fp-picture.h"

#include "base/fp-base.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} Sink;

static cairo_status_t
write_bytes (void *closure, const unsigned char *data, unsigned int length)
{
  Sink *sink = closure;

  if (sink->error == NULL
      && g_output_stream_write_all (sink->stream, data, length, NULL, sink->cancellable,
                                    &sink->error))
    return CAIRO_STATUS_SUCCESS;
  return CAIRO_STATUS_WRITE_ERROR;
}

static cairo_surface_t *
create_surface (Sink *sink, FpPictureFormat format, int width, int height)
{
  if (format == FP_PICTURE_PNG)
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  if (format == FP_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream (write_bytes, sink, width, height);

  cairo_surface_t *surface = cairo_svg_surface_create_for_stream (write_bytes, sink, width, height);
  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

static gboolean
check_size (int width, int height, GError **error)
{
  if (width >= FP_PICTURE_MIN_WIDTH && height > 0 && MAX (width, height) <= FP_PICTURE_MAX_SIZE)
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_LIMIT,
               _ ("A picture must be from %d to %d pixels wide, and at most %d high"),
               FP_PICTURE_MIN_WIDTH, FP_PICTURE_MAX_SIZE, FP_PICTURE_MAX_SIZE);
  return FALSE;
}

gboolean
fp_picture_write (GOutputStream *stream,
                  FpPictureFormat format,
                  int width,
                  int height,
                  FpDrawFunc draw,
                  gpointer user_data,
                  GCancellable *cancellable,
                  GError **error)
{
  if (!check_size (width, height, error))
    return FALSE;

  /* Cairo writes SVG a few bytes at a time. */
  g_autoptr (GOutputStream) buffered = g_buffered_output_stream_new_sized (stream, 1 << 16);
  g_filter_output_stream_set_close_base_stream (G_FILTER_OUTPUT_STREAM (buffered), FALSE);

  Sink sink = { buffered, cancellable, NULL };
  cairo_surface_t *surface = create_surface (&sink, format, width, height);
  cairo_t *cr = cairo_create (surface);
  draw (cr, width, height, user_data);

  cairo_status_t status = cairo_status (cr);
  cairo_destroy (cr);
  if (status == CAIRO_STATUS_SUCCESS && format == FP_PICTURE_PNG)
    status = cairo_surface_write_to_png_stream (surface, write_bytes, &sink);
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (sink.error != NULL)
    g_propagate_error (error, sink.error);
  else if (status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot draw the picture: %s"),
                 cairo_status_to_string (status));
  else
    return g_output_stream_close (buffered, cancellable, error);
  return FALSE;
}
