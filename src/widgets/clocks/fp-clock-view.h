/* The map of a recording's hosts, or one plot of a pair of them, to zoom and pan.
 *
 * Signal:  picked (guint host, guint pair)  a click on the map; either may be FP_NONE
 * Actions: plot.zoom-in, plot.zoom-out, plot.reset
 */
#pragma once

#include "paint/clocks/fp-clock-map.h"
#include "paint/clocks/fp-clock-plot.h"

#include <gtk/gtk.h>

#define FP_TYPE_CLOCK_VIEW (fp_clock_view_get_type ())
G_DECLARE_FINAL_TYPE (FpClockView, fp_clock_view, FP, CLOCK_VIEW, GtkWidget)

/* Both keep the zoom while the subject stays, even in a recording with other clocks. */
void fp_clock_view_show_map (FpClockView *self, FpRecording *recording, guint32 selected_pair);
void fp_clock_view_show_plot (FpClockView *self,
                              FpRecording *recording,
                              guint32 pair,
                              FpClockPlotKind kind);
void fp_clock_view_clear (FpClockView *self);
