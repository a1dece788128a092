/* The flat profile, above the selected function's callers, callees, durations and source. */
#pragma once

#include "app/pages/fp-page.h"
#include "calltree/fp-function-table.h"

#define FP_TYPE_FUNCTIONS_PAGE (fp_functions_page_get_type ())
G_DECLARE_FINAL_TYPE (FpFunctionsPage, fp_functions_page, FP, FUNCTIONS_PAGE, FpPage)
