#pragma once

#include "app/pages/fp-page.h"

#define FP_TYPE_CLOCKS_PAGE (fp_clocks_page_get_type ())
G_DECLARE_FINAL_TYPE (FpClocksPage, fp_clocks_page, FP, CLOCKS_PAGE, FpPage)
