#include "app/state/fp-view-carry.h"

#include "calltree/fp-namesakes.h"

/* A trace that has grown has the same times. One that was recorded again has only the same
 * distances from its start. */
static FpRange
carry_range (const FpRecording *from, const FpRecording *to, FpRange range)
{
  if ((range.from == FP_TIME_MIN && range.to == FP_TIME_MAX)
      || (range.from < to->range.to && range.to > to->range.from))
    return range;

  const FpTime length = to->range.to - to->range.from;
  const FpRange offsets = { range.from - from->range.from, range.to - from->range.from };

  return offsets.from < length
             ? (FpRange){ to->range.from + offsets.from, to->range.from + MIN (offsets.to, length) }
             : FP_RANGE_ALL;
}

static FpThreadId
carry_thread (const FpRecording *from, const FpRecording *to, FpThreadId thread)
{
  if (thread == FP_NONE)
    return FP_NONE;
  for (FpThreadId id = 0; id < to->threads.len; id++)
    if (g_str_equal (to->threads.data[id].label, from->threads.data[thread].label))
      return id;
  return fp_find_namesake_thread (to, from, thread);
}

/* A thread that was there before keeps its tick, and a new one takes that of its namesakes. */
static GArray *
carry_threads (const FpRecording *from, const FpRecording *to, const GArray *chosen)
{
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) labels = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (FpThreadId));

  for (FpThreadId id = 0; id < from->threads.len; id++)
    g_hash_table_add (known, from->threads.data[id].label);
  for (guint i = 0; i < chosen->len; i++)
    {
      const FpThreadInfo *thread = &from->threads.data[g_array_index (chosen, FpThreadId, i)];

      g_hash_table_add (labels, thread->label);
      g_hash_table_add (names, (gpointer)thread->name);
    }
  for (FpThreadId id = 0; id < to->threads.len; id++)
    {
      const FpThreadInfo *thread = &to->threads.data[id];

      if (g_hash_table_contains (known, thread->label)
              ? g_hash_table_contains (labels, thread->label)
              : g_hash_table_contains (names, thread->name))
        g_array_append_val (threads, id);
    }
  return threads;
}

static void
carry_baseline (FpViewState *state, const FpRecording *from, FpBaseline baseline)
{
  const FpRecording *to = fp_view_state_get_recording (state);

  if (baseline.kind == FP_BASELINE_RANGE)
    {
      baseline.range = carry_range (from, to, baseline.range);
      baseline.path_thread = carry_thread (from, to, baseline.path_thread);
    }
  if (baseline.kind == FP_BASELINE_RECORDING
      || (baseline.kind == FP_BASELINE_RANGE && baseline.range.from != FP_TIME_MIN))
    fp_view_state_set_baseline (state, &baseline);
}

static FpMetric *
ref_metric (FpMetric *metric)
{
  return metric != NULL ? fp_metric_ref (metric) : NULL;
}

void
fp_view_state_carry_over (FpViewState *state, FpRecording *recording)
{
  FpRecording *previous = fp_recording_ref (fp_view_state_get_recording (state));
  const FpRange range = fp_view_state_get_range (state);
  const FpThreadId path_thread = fp_view_state_get_path_thread (state);
  const FpFunctionId function = fp_view_state_get_function (state);
  const FpBaseline baseline = *fp_view_state_get_baseline (state);
  G_GNUC_UNUSED g_autoptr (FpRecording) baseline_recording
      = baseline.recording != NULL ? fp_recording_ref (baseline.recording) : NULL;
  g_autoptr (FpMetric) metric = ref_metric (fp_view_state_get_metric (state));
  g_autoptr (FpMetric) second_metric = ref_metric (fp_view_state_get_second_metric (state));
  const GArray *chosen = fp_view_state_get_threads (state);
  g_autoptr (GArray) threads
      = chosen->len < previous->threads.len ? carry_threads (previous, recording, chosen) : NULL;

  fp_view_state_set_recording (state, recording);
  if (threads != NULL && threads->len > 0)
    fp_view_state_set_threads (state, threads);
  fp_view_state_set_range (state, carry_range (previous, recording, range));
  fp_view_state_set_path_thread (state, carry_thread (previous, recording, path_thread));
  carry_baseline (state, previous, baseline);
  fp_view_state_set_metric (state, metric);
  fp_view_state_set_second_metric (state, second_metric);
  if (function != FP_NONE)
    fp_view_state_set_function (
        state,
        fp_find_namesake_function (recording, fp_functions_get (previous->functions, function)));
  FP_CLEAR_LATER (&previous, fp_recording_unref);
}
