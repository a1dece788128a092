/* The banners under the header bar: the last error, and binaries that gave no names. */
#pragma once

#include "app/state/fp-view-state.h"

#include <adwaita.h>

#define FP_TYPE_NOTICES (fp_notices_get_type ())
G_DECLARE_FINAL_TYPE (FpNotices, fp_notices, FP, NOTICES, GtkBox)

void fp_notices_attach (FpNotices *self, FpViewState *state);
void fp_notices_show_error (FpNotices *self, const char *message);

/* Adds "Open Range…" to the error that is shown. */
void fp_notices_offer_range (FpNotices *self);
