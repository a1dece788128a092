#pragma once

#include "widgets/flame/fp-flame-view.h"

/* Adds the items that lead from a frame to the timeline and to a critical path. */
void fp_call_links_attach (FpFlameView *view);
