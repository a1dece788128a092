/* Starts windows, and holds what they share: the style and the "app." actions. */
#pragma once

#include <adwaita.h>

#define FP_TYPE_APPLICATION (fp_application_get_type ())
G_DECLARE_FINAL_TYPE (FpApplication, fp_application, FP, APPLICATION, AdwApplication)

FpApplication *fp_application_new (void);
