/* Draws the calls of a lane, by depth. */
#pragma once

#include "paint/timeline/fp-time-graph-columns.h"

/* The lane's rows from `first` to `last`, whose index is `index`. */
void fp_time_plot_paint_calls (FpTimePlot *plot, FpTimeRow last, gint64 index, guint32 first);
