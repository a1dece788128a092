/* The table of pages. */
#pragma once

#include "app/pages/fp-page.h"

guint fp_pages_get_count (void);
void fp_pages_add_all (AdwViewStack *stack, FpViewState *state, FpLoader *loader);
