#pragma once

#include "app/pages/fp-page.h"

#define FP_TYPE_PATH_PAGE (fp_path_page_get_type ())
G_DECLARE_FINAL_TYPE (FpPathPage, fp_path_page, FP, PATH_PAGE, FpPage)
