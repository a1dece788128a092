/* Draws what the rows of a time graph hold, a column of pixels at a time. */
#pragma once

#include "paint/timeline/fp-time-graph-canvas.h"

/* Covers the plot, and may spill above and below it. `grid` is the background of each column. */
void fp_time_plot_paint (const FpTimeCanvas *canvas, const FpColor *grid);

/* The background of a row that heads other tracks. */
FpColor fp_time_get_group_color (const FpPalette *palette);
