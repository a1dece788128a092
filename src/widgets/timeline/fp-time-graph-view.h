/* The drawn part of FpTimeGraph. It holds the zoom, the folds, the mark and the selection.
 *
 * Signals: changed (), for any of those; selection-changed (); range-marked (). */
#pragma once

#include "paint/timeline/fp-time-graph-scene.h"
#include "widgets/fp-canvas.h"

#define FP_TYPE_TIME_VIEW (fp_time_view_get_type ())
G_DECLARE_FINAL_TYPE (FpTimeView, fp_time_view, FP, TIME_VIEW, FpCanvas)

FpTimeView *fp_time_view_new (GMenuModel *menu);
void fp_time_view_set_model (FpTimeView *self, FpTimeModel *model);

/* Takes `matches`, which may be NULL. */
void fp_time_view_take_matches (FpTimeView *self, FpTimeMatches *matches);

/* Its `model` is NULL while there is none, and then none of the functions below may be called. */
const FpTimeScene *fp_time_view_get_scene (FpTimeView *self);

void fp_time_view_set_view (FpTimeView *self, FpRange view);
void fp_time_view_scroll_to (FpTimeView *self, gint64 scroll);
void fp_time_view_set_mark (FpTimeView *self, FpRange mark);

/* Sets the mark as the user's choice. */
void fp_time_view_commit_mark (FpTimeView *self, FpRange mark);

/* Draws a line at `time` until the selection changes, and brings it into view. */
void fp_time_view_point_at (FpTimeView *self, FpTime time);

/* About the selection if it is in view, or else the pointer or the middle. */
void fp_time_view_zoom (FpTimeView *self, double factor);

/* From 0 at the left of the plot to 1 at its right. */
double fp_time_view_get_pointer_fraction (FpTimeView *self);
void fp_time_view_set_pointer (FpTimeView *self, const graphene_point_t *pointer);

/* `time` is the moment that the selection keeps as it moves from row to row. */
void fp_time_view_select (FpTimeView *self, const FpTimeItem *item, FpTime time);

/* Also unfolds, scrolls and pans to it. */
void fp_time_view_reveal (FpTimeView *self, const FpTimeItem *item, FpTime time);
void fp_time_view_move_down (FpTimeView *self, gint64 n_rows);
void fp_time_view_step (FpTimeView *self, int direction);

/* Folds or unfolds the row's track; on FP_ROW_MORE, shows the deeper rows. */
void fp_time_view_toggle (FpTimeView *self, FpTimeRow row);
void fp_time_view_fold_all (FpTimeView *self, gboolean folded);

/* With NULL, at the selection. */
void fp_time_view_show_menu (FpTimeView *self, const GdkRectangle *at);

/* "" for none. */
char *fp_time_view_describe_selection (FpTimeView *self);
