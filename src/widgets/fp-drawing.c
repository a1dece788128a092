#include "widgets/fp-drawing.h"

GdkTexture *
fp_texture_new_take_image (cairo_surface_t *image)
{
  const int height = cairo_image_surface_get_height (image);
  const gsize stride = cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) bytes
      = g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * height,
                                    (GDestroyNotify)cairo_surface_destroy, image);

  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT,
                                 bytes, stride);
}

void
fp_snapshot_append_outline (GtkSnapshot *snapshot,
                            const cairo_rectangle_int_t *box,
                            float radius,
                            float thickness,
                            FpColor color,
                            float alpha)
{
  const GdkRGBA rgba
      = { (color >> 16) / 255.f, ((color >> 8) & 0xff) / 255.f, (color & 0xff) / 255.f, alpha };
  const graphene_rect_t bounds = GRAPHENE_RECT_INIT (box->x, box->y, box->width, box->height);
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &bounds, MIN (radius, box->width / 2.f));
  gtk_snapshot_append_border (snapshot, &outline,
                              (float[]){ thickness, thickness, thickness, thickness },
                              (GdkRGBA[]){ rgba, rgba, rgba, rgba });
}
