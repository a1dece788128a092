/* What a window offers while nothing is open. */
#pragma once

#include <adwaita.h>

#define FP_TYPE_WELCOME (fp_welcome_get_type ())
G_DECLARE_FINAL_TYPE (FpWelcome, fp_welcome, FP, WELCOME, AdwBin)
