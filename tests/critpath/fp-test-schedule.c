#include "fp-test-schedule.h"

guint32
fp_test_add_thread (FpBuilder *builder, const char *name, guint32 creator, FpTime birth)
{
  const gint64 tid = (gint64)fp_builder_get_capture (builder)->threads.len + 1;
  const guint32 thread = creator != FP_NONE
                             ? fp_builder_start_thread (builder, tid, tid, creator, birth)
                             : fp_builder_get_thread (builder, tid, tid, birth);

  fp_builder_count_events (builder, 1, birth, birth);
  fp_builder_name_thread (builder, thread, fp_builder_intern (builder, name, -1));
  return thread;
}

void
fp_test_add_state (FpBuilder *builder, guint32 thread, FpTime time, FpState state, guint32 detail)
{
  FpStates *states = &fp_builder_get_capture (builder)->threads.data[thread].states;

  FP_COLUMN_APPEND (states->times, time);
  FP_COLUMN_APPEND (states->changes, (FpStateChange){ detail, state });
}

void
fp_test_end_wait (FpBuilder *builder, guint32 thread, FpState cause, FpWakeup wakeup)
{
  FpThread *data = &fp_builder_get_capture (builder)->threads.data[thread];

  FP_COLUMN_LAST (data->states.changes) = (FpStateChange){ data->wakeups.len, cause };
  FP_COLUMN_APPEND (data->wakeups, wakeup);
}

FpRecording *
fp_test_finish_schedule (FpBuilder *builder, FpTime end)
{
  fp_builder_count_events (builder, 1, end, end);
  return fp_test_recording_from_builder (builder);
}

FpCriticalPath *
fp_test_path (FpRecording *recording, FpThreadId thread, FpRange range)
{
  g_autoptr (GError) error = NULL;
  FpCriticalPath *path = fp_critical_path_new (recording, thread, range, NULL, &error);

  g_assert_no_error (error);
  return path;
}
