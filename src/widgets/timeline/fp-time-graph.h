/* A time graph with all its interaction: ruler, rows, legend, scroll bars, tooltip and context
 * menu.
 *
 * Signals:
 *   selection-changed ()
 *   range-marked ()       the user has marked a range, or cleared it
 *
 * Actions, for gtk_widget_activate_action(): time.zoom-in, time.zoom-out, time.reset,
 * time.zoom-to-selection, time.zoom-to-mark, time.mark-selection, time.clear-mark, time.next,
 * time.previous, time.go-to-waker, time.fold-all, time.unfold-all, time.copy, time.menu.
 */
#pragma once

#include "paint/timeline/fp-time-graph-matches.h"
#include "paint/timeline/fp-time-graph-model.h"

#include <gtk/gtk.h>

#define FP_TYPE_TIME_GRAPH (fp_time_graph_get_type ())
G_DECLARE_FINAL_TYPE (FpTimeGraph, fp_time_graph, FP, TIME_GRAPH, GtkWidget)

GtkWidget *fp_time_graph_new (void);

/* NULL shows nothing. The zoom, the folds and the selection carry over to a model of the same
 * recording and range. */
void fp_time_graph_set_model (FpTimeGraph *self, FpTimeModel *model);
FpTimeModel *fp_time_graph_get_model (FpTimeGraph *self);

/* Takes `matches`, or NULL, and colours their calls. */
void fp_time_graph_take_matches (FpTimeGraph *self, FpTimeMatches *matches);

/* The stretch of time on screen. */
FpRange fp_time_graph_get_view (FpTimeGraph *self);

/* The range that stands out from the rest; FP_RANGE_ALL for none. */
FpRange fp_time_graph_get_mark (FpTimeGraph *self);
void fp_time_graph_set_mark (FpTimeGraph *self, FpRange mark);

/* Zooms to `range` and selects it in the thread's rows: as a call if it is one, or else as the
 * state with which it begins. FALSE if the model lacks the thread. */
gboolean fp_time_graph_reveal (FpTimeGraph *self, FpThreadId thread, FpRange range);

/* The same for a call, which may have been clipped to a range. */
gboolean fp_time_graph_reveal_call (FpTimeGraph *self, const FpCall *call);

/* Draws a line at `time` until the selection changes, and brings it into view. */
void fp_time_graph_point_at (FpTimeGraph *self, FpTime time);

/* The selected thread, or FP_NONE. `range`, which may be NULL, gets that of the selected state or
 * call, or FP_RANGE_ALL. */
FpThreadId fp_time_graph_get_selection (FpTimeGraph *self, FpRange *range);
gboolean fp_time_graph_has_selected_call (FpTimeGraph *self);

/* The selected call's arguments as plain text, or NULL. */
char *fp_time_graph_get_selected_args (FpTimeGraph *self);

/* Adds to the context menu. Opening the menu selects what is under the pointer. */
void fp_time_graph_add_menu_section (FpTimeGraph *self, GMenuModel *section);

/* The selection in one translated line, as a screen reader gets it; "" for none. */
char *fp_time_graph_describe_selection (FpTimeGraph *self);
