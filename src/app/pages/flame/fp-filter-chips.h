/* The focus and the hidden functions and binaries of a flame graph, as chips that a click removes.
 * It emits "changed", and shows only while it has some. */
#pragma once

#include "paint/flame/fp-flame-recipe.h"

#include <adwaita.h>

#define FP_TYPE_FILTER_CHIPS (fp_filter_chips_get_type ())
G_DECLARE_FINAL_TYPE (FpFilterChips, fp_filter_chips, FP, FILTER_CHIPS, AdwBin)

/* `name` is that of the function or binary. A focus replaces the one before. */
void fp_filter_chips_add (FpFilterChips *self, const FpFilter *filter, const char *name);

/* Does not emit "changed". */
void fp_filter_chips_clear (FpFilterChips *self);

/* A new array of FpFilter. */
GArray *fp_filter_chips_list (FpFilterChips *self);
