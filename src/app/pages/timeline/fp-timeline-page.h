/* The threads and CPUs over time, with their raw events. */
#pragma once

#include "app/pages/fp-page.h"

#define FP_TYPE_TIMELINE_PAGE (fp_timeline_page_get_type ())
G_DECLARE_FINAL_TYPE (FpTimelinePage, fp_timeline_page, FP, TIMELINE_PAGE, FpPage)

/* Zooms to the call and selects it. The page is on screen. */
void fp_timeline_page_show_call (FpTimelinePage *self, const FpCall *call);
