#pragma once

#include "app/state/fp-view-state.h"
#include "widgets/flame/fp-flame-view.h"

/* When a function is selected on another page, `view` selects its widest frame once on screen. */
void fp_function_link_attach (FpFlameView *view, FpViewState *state);

/* From now on it does not zoom in on that frame, however narrow. */
void fp_function_link_keep_zoom (FpFlameView *view);
