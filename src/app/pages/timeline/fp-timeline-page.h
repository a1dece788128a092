/* The threads and CPUs over time, with their raw events. */
#pragma once

#include "app/pages/fp-page.h"

#define FP_TYPE_TIMELINE_PAGE (fp_timeline_page_get_type ())
G_DECLARE_FINAL_TYPE (FpTimelinePage, fp_timeline_page, FP, TIMELINE_PAGE, FpPage)

/* Turns the window that holds `widget` to the timeline, and selects the call there. */
void fp_timeline_show_call (GtkWidget *widget, const FpCall *call);
