#pragma once

#include "app/state/fp-view-state.h"
#include "widgets/timeline/fp-time-graph.h"

/* While `graph` is on screen, the window's search steps through the matching calls in it. */
void fp_call_search_attach (FpTimeGraph *graph, FpViewState *state);
