/* What a window is looking at. Every page observes it, and any of them may change it.
 *
 * Signals:
 *   changed (FpViewChange changes)
 *   search-step (int direction)  go to the next (1) or previous (-1) match, if you are visible
 */
#pragma once

#include "app/state/fp-user-types.h"
#include "calltree/fp-shared-tree.h"
#include "critpath/fp-critical-path.h"
#include "eventtypes/fp-event-types.h"
#include "widgets/fp-job.h"

typedef enum
{
  FP_CHANGE_RECORDING = 1 << 0, /* always comes with all the others */
  FP_CHANGE_RANGE = 1 << 1,
  FP_CHANGE_THREADS = 1 << 2,
  FP_CHANGE_METRIC_LIST = 1 << 3,
  FP_CHANGE_METRIC = 1 << 4, /* the first or the second */
  FP_CHANGE_FUNCTION = 1 << 5,
  FP_CHANGE_SEARCH = 1 << 6,
  FP_CHANGE_PATH_THREAD = 1 << 7,
  FP_CHANGE_PATH = 1 << 8,
  FP_CHANGE_BASELINE = 1 << 9,
  FP_CHANGE_ALL = (1 << 10) - 1,
} FpViewChange;

typedef enum
{
  FP_BASELINE_NONE,
  FP_BASELINE_RECORDING,
  FP_BASELINE_RANGE,  /* of the open recording */
  FP_BASELINE_COLUMN, /* the open recording's own; see fp_recording_has_own_baseline() */
} FpBaselineKind;

typedef struct
{
  FpBaselineKind kind;
  FpRecording *recording; /* only for FP_BASELINE_RECORDING */
  FpRange range;
  FpThreadId path_thread; /* for a range, the one chosen with it; or FP_NONE */
} FpBaseline;

typedef enum
{
  FP_COMPARING_NORMALIZED = 1 << 0,
  FP_COMPARING_REMOVED = 1 << 1, /* flame graphs show what only the baseline has */
} FpComparing;

#define FP_TYPE_VIEW_STATE (fp_view_state_get_type ())
G_DECLARE_FINAL_TYPE (FpViewState, fp_view_state, FP, VIEW_STATE, GObject)

FpViewState *fp_view_state_new (void);

/* NULL while nothing is open. A recording over the same captures keeps the threads, the metric
 * and the range. */
FpRecording *fp_view_state_get_recording (FpViewState *self);
void fp_view_state_set_recording (FpViewState *self, FpRecording *recording);

/* FP_RANGE_ALL unless a part is selected. A range is clipped to the recording, and an empty one
 * selects everything. */
FpRange fp_view_state_get_range (FpViewState *self);
gboolean fp_view_state_has_range (FpViewState *self);
void fp_view_state_set_range (FpViewState *self, FpRange range);

/* The chosen FpThreadIds, ascending. The array never changes, so a job may keep a reference. */
GArray *fp_view_state_get_threads (FpViewState *self);
void fp_view_state_set_threads (FpViewState *self, GArray *threads);

/* The range and the threads as a query, which is valid until the threads change. */
FpTreeQuery fp_view_state_get_query (FpViewState *self);

/* A new reference to the tree of that query, for a worker. There must be a recording. */
FpSharedTree *fp_view_state_share_tree (FpViewState *self);

/* The recording's types with the user's own, or NULL; and the FpMetrics on offer among them, ratios
 * included. When the user's types change, the chosen metrics are kept by name. */
FpUserTypes *fp_view_state_get_user_types (FpViewState *self);
FpEventTypes *fp_view_state_get_event_types (FpViewState *self);
GPtrArray *fp_view_state_get_metrics (FpViewState *self);

/* Never a ratio. NULL while nothing is open. */
FpMetric *fp_view_state_get_metric (FpViewState *self);
void fp_view_state_set_metric (FpViewState *self, FpMetric *metric);

/* The type that is shown beside it, as colours or as a column; or NULL. */
FpMetric *fp_view_state_get_second_metric (FpViewState *self);
void fp_view_state_set_second_metric (FpViewState *self, FpMetric *metric);

/* The selected function, or FP_NONE. */
FpFunctionId fp_view_state_get_function (FpViewState *self);
void fp_view_state_set_function (FpViewState *self, FpFunctionId function);

/* The thread whose critical path is wanted; FP_NONE until one is chosen. */
FpThreadId fp_view_state_get_path_thread (FpViewState *self);
void fp_view_state_set_path_thread (FpViewState *self, FpThreadId thread);

/* The critical path that its page last showed, or NULL. */
FpCriticalPath *fp_view_state_get_path (FpViewState *self);
void fp_view_state_set_path (FpViewState *self, FpCriticalPath *path);

/* What the pages compare with; never NULL. Other captures end the comparison. */
const FpBaseline *fp_view_state_get_baseline (FpViewState *self);
void fp_view_state_set_baseline (FpViewState *self, const FpBaseline *baseline);

/* A change of these is an FP_CHANGE_METRIC, as it needs no new sums. */
FpComparing fp_view_state_get_comparing (FpViewState *self);
void fp_view_state_set_comparing (FpViewState *self, FpComparing comparing);

/* "" for no search. */
const char *fp_view_state_get_search (FpViewState *self);
gboolean fp_view_state_get_search_is_regex (FpViewState *self);
void fp_view_state_set_search (FpViewState *self, const char *text, gboolean is_regex);
void fp_view_state_step_search (FpViewState *self, int direction);

/* A job that sets the "busy" property, and so turns the window's spinner, while it is slow. */
FpJob *fp_view_state_create_job (FpViewState *self, const FpJobFuncs *funcs, gpointer owner);
void fp_view_state_watch_job (FpViewState *self, FpJob *job);
