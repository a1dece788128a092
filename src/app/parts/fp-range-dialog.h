/* Asks which stretch of a CTF trace to load, and loads it into the window. */
#pragma once

#include "app/state/fp-loader.h"

#include <adwaita.h>

/* `selection` is the range to suggest, from the start of the trace, or FP_RANGE_ALL. */
void fp_range_dialog_show (GtkWindow *window,
                           FpLoader *loader,
                           const FpLoadOptions *options,
                           FpRange selection);
