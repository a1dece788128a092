/* Draws the states of a thread, or the turns on a CPU. */
#pragma once

#include "paint/timeline/fp-time-graph-columns.h"

void fp_time_plot_paint_states (
    FpTimePlot *plot, FpTimeRow row, const FpTrackStates *states, int top, int height);
