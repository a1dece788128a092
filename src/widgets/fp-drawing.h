/* What the widgets that draw themselves share. */
#pragma once

#include "paint/fp-palette.h"

#include <gtk/gtk.h>

/* Takes an ARGB32 image surface, and does not copy its pixels. */
GdkTexture *fp_texture_new_take_image (cairo_surface_t *image);

/* A border just inside the box. */
void fp_snapshot_append_outline (GtkSnapshot *snapshot,
                                 const cairo_rectangle_int_t *box,
                                 float radius,
                                 float thickness,
                                 FpColor color,
                                 float alpha);
