/* What a window offers while nothing is open: recent traces and the examples. */
#pragma once

#include "app/state/fp-loader.h"

#include <adwaita.h>

#define FP_TYPE_WELCOME (fp_welcome_get_type ())
G_DECLARE_FINAL_TYPE (FpWelcome, fp_welcome, FP, WELCOME, AdwBin)

/* From now on, what `loader` opens becomes a recent trace. */
void fp_welcome_attach (FpWelcome *self, FpLoader *loader);
