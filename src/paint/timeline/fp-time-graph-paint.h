/* Draws an arranged time graph, as shapes for a file or as pixels for the screen. */
#pragma once

#include "paint/timeline/fp-time-graph-scene.h"

void fp_time_graph_paint (const FpTimeScene *scene, cairo_t *cr);

/* The same picture in a new opaque ARGB32 image, with `scale` pixels to each of the scene's. */
cairo_surface_t *fp_time_graph_render (const FpTimeScene *scene, int scale);
