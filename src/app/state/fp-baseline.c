#include "app/state/fp-baseline.h"

#include "calltree/fp-namesakes.h"

FpRecording *
fp_baseline_get_recording (FpViewState *state)
{
  const FpBaseline *baseline = fp_view_state_get_baseline (state);

  if (baseline->kind == FP_BASELINE_NONE)
    return NULL;
  return baseline->kind == FP_BASELINE_RECORDING ? baseline->recording
                                                 : fp_view_state_get_recording (state);
}

FpMetric *
fp_baseline_get_table_metric (FpViewState *state)
{
  FpMetric *second = fp_view_state_get_second_metric (state);

  return second != NULL && fp_metric_is_ratio (second) ? second : fp_view_state_get_metric (state);
}

void
fp_baseline_leave_ratio (FpViewState *state)
{
  if (fp_baseline_get_recording (state) != NULL
      && fp_metric_is_ratio (fp_baseline_get_table_metric (state)))
    fp_view_state_set_second_metric (state, NULL);
}

FpMetric *
fp_baseline_find_metric (FpViewState *state)
{
  return fp_baseline_find_namesake (state, fp_view_state_get_metric (state));
}

FpMetric *
fp_baseline_find_namesake (FpViewState *state, const FpMetric *metric)
{
  const FpRecording *recording = fp_baseline_get_recording (state);

  if (recording == NULL)
    return NULL;

  const char *name = fp_find_namesake_type (metric->name, fp_view_state_get_baseline (state)->kind
                                                              == FP_BASELINE_COLUMN);
  if (name == NULL)
    return NULL;

  g_autoptr (FpEventTypes) types = fp_event_types_new (
      recording, fp_user_types_get_definitions (fp_view_state_get_user_types (state)), NULL);
  const FpEventType *type = fp_event_types_find (types, name);
  return type != NULL && type->status == FP_STATUS_AVAILABLE ? fp_metric_ref (type->metric) : NULL;
}

FpTreeQuery
fp_baseline_get_query (FpViewState *state, GArray **threads)
{
  FpTreeQuery query = { fp_view_state_get_baseline (state)->range };

  if (fp_baseline_get_recording (state) == NULL)
    return query;
  *threads = fp_find_namesake_threads (fp_baseline_get_recording (state),
                                       fp_view_state_get_recording (state),
                                       fp_view_state_get_threads (state));
  if (*threads != NULL)
    {
      query.threads = (const FpThreadId *)(*threads)->data;
      query.n_threads = (*threads)->len;
    }
  return query;
}

FpSharedTree *
fp_baseline_create_tree (FpViewState *state)
{
  FpRecording *recording = fp_baseline_get_recording (state);
  g_autoptr (GArray) threads = NULL;
  const FpTreeQuery query = fp_baseline_get_query (state, &threads);

  return recording != NULL ? fp_shared_tree_new (recording, &query) : NULL;
}

FpThreadId
fp_baseline_find_path_thread (FpViewState *state)
{
  const FpBaseline *baseline = fp_view_state_get_baseline (state);

  if (baseline->kind == FP_BASELINE_RANGE && baseline->path_thread != FP_NONE)
    return baseline->path_thread;
  return baseline->kind == FP_BASELINE_NONE
             ? FP_NONE
             : fp_find_namesake_thread (fp_baseline_get_recording (state),
                                        fp_view_state_get_recording (state),
                                        fp_view_state_get_path_thread (state));
}
