/* The table of pages. */
#pragma once

#include "app/pages/fp-page.h"

void fp_pages_add_all (AdwViewStack *stack, FpViewState *state, FpLoader *loader);
