/* The time graph's pointer, wheel, touch and keys. */
#pragma once

#include "widgets/timeline/fp-time-graph-view.h"

void fp_time_input_attach (FpTimeView *view);
