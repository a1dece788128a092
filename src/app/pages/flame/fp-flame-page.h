/* The flame graph of the chosen threads and range. */
#pragma once

#include "app/pages/fp-page.h"

#define FP_TYPE_FLAME_PAGE (fp_flame_page_get_type ())
G_DECLARE_FINAL_TYPE (FpFlamePage, fp_flame_page, FP, FLAME_PAGE, FpPage)
