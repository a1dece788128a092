/* Edits the view state's search. It emits "closed" when the user leaves it. */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_SEARCH_BAR (fp_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (FpSearchBar, fp_search_bar, FP, SEARCH_BAR, AdwBin)

/* `toggle` shows and hides the bar. */
void fp_search_bar_attach (FpSearchBar *self, FpViewState *state, GtkToggleButton *toggle);
void fp_search_bar_start (FpSearchBar *self);
