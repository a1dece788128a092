/* What the view state's baseline comes to: its recording, its threads and its event type. */
#pragma once

#include "app/state/fp-view-state.h"

/* NULL while nothing is compared. */
FpRecording *fp_baseline_get_recording (FpViewState *state);

/* A new reference to the baseline's counterpart of the chosen event type. NULL if it has none, or
 * while nothing is compared. */
FpMetric *fp_baseline_find_metric (FpViewState *state);

/* The same for any type. */
FpMetric *fp_baseline_find_namesake (FpViewState *state, const FpMetric *metric);

/* What a table of changes compares by: the second event type if that is a ratio, or else the first.
 */
FpMetric *fp_baseline_get_table_metric (FpViewState *state);

/* While comparing, makes that the first type again. */
void fp_baseline_leave_ratio (FpViewState *state);

/* The baseline's range, and its counterparts of the chosen threads. The query borrows `*threads`,
 * which starts as NULL and is the caller's to free. */
FpTreeQuery fp_baseline_get_query (FpViewState *state, GArray **threads);

/* The tree of that query; NULL while nothing is compared. */
FpSharedTree *fp_baseline_create_tree (FpViewState *state);

/* The thread whose critical path stands against that of the chosen one, or FP_NONE. */
FpThreadId fp_baseline_find_path_thread (FpViewState *state);
