/* Says what a recording lacks, with a command to copy that would record it. */
#pragma once

#include "base/fp-advice.h"

#include <adwaita.h>

#define FP_TYPE_ADVICE_VIEW (fp_advice_view_get_type ())
G_DECLARE_FINAL_TYPE (FpAdviceView, fp_advice_view, FP, ADVICE_VIEW, AdwBin)

void fp_advice_view_set_advice (FpAdviceView *self, const FpAdvice *advice);
