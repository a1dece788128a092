/* The table of functions while there is a baseline: before, after and change. It sets the view
 * state's function as the user moves. */
#pragma once

#include "app/state/fp-view-state.h"
#include "calltree/fp-profile-changes.h"

#include <adwaita.h>

#define FP_TYPE_CHANGE_LIST (fp_change_list_get_type ())
G_DECLARE_FINAL_TYPE (FpChangeList, fp_change_list, FP, CHANGE_LIST, AdwBin)

FpChangeList *fp_change_list_new (FpViewState *state);

/* Compares `profile` with the baseline, and lists the names that match both filters, which may be
 * NULL. With a NULL profile, or nothing to compare with, it empties itself and returns FALSE. */
gboolean
fp_change_list_show (FpChangeList *self, FpProfile *profile, GRegex *filter, GRegex *search);

/* What it shows, or NULL. */
FpProfileChanges *fp_change_list_get_changes (FpChangeList *self);
