/* The key to a time graph's colours and marks, which lists only those that its model has. */
#pragma once

#include "paint/timeline/fp-time-graph-canvas.h"

/* Its height at the scene's width; 0 with nothing to explain. */
int fp_time_legend_measure (const FpTimeScene *scene);
void fp_time_legend_paint (const FpTimeCanvas *canvas, int top);
