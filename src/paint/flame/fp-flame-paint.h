/* Draws a flame graph, as shapes for a file or as pixels for the screen. */
#pragma once

#include "paint/flame/fp-flame-scene.h"

#define FP_FLAME_CORNER_RADIUS 3

/* Leaves the background as it is. */
void fp_flame_paint (const FpFlameScene *scene, FpLabelCache *labels, cairo_t *cr);

/* The same picture on its background, in a new opaque ARGB32 image with `scale` pixels to each of
 * the scene's. It fills the boxes itself, as cairo needs several display frames for thousands. */
cairo_surface_t *fp_flame_render (const FpFlameScene *scene, FpLabelCache *labels, int scale);
