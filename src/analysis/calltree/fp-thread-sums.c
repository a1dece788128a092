/* The weights: time, counters and samples inside spans. */
#include "calltree/fp-thread-sums.h"

guint32
fp_thread_sums_add_row (FpThreadSums *sums, FpStackKey key)
{
  FP_COLUMN_APPEND (sums->keys, key);
  if (!sums->costs_only && sums->recording->threads.data[sums->thread].data->lanes.len > 0)
    FP_COLUMN_APPEND (sums->calls, (FpCallSums){ .sums = { { .min = G_MAXINT64, .max = -1 },
                                                           { .min = G_MAXINT64, .max = -1 } } });
  return fp_tally_add_row (&sums->tally);
}

static inline guint32
get_span_row (FpThreadSums *sums, FpStackId stack, const FpSpan *span)
{
  if (G_LIKELY (fp_state_is_running (span->state)))
    return fp_thread_sums_get_row (sums, stack);

  /* States that share a name share a leaf. */
  guint32 row = fp_index_lookup (&sums->row_by_leaf, stack, span->state);
  if (row == FP_NONE)
    {
      FpState first = 0;

      while (!g_str_equal (fp_state_get_nick (first), fp_state_get_nick (span->state)))
        first++;
      row = fp_thread_sums_add_row (sums, (FpStackKey){ stack, first });
      fp_index_insert (&sums->row_by_leaf, stack, span->state, row);
    }
  return row;
}

/* A walk along one lane and the thread's states beside it. */
typedef struct
{
  FpThreadSums *sums;
  const FpHost *host;
  const FpLane *lane;
  const FpStates *states;
  const FpSpan *span;
  gsize next_state;
  guint32 cpu_type;
  guint32 off_cpu_type;
} Walk;

static void
add_state_time (const Walk *walk, guint32 row, FpState state, gint64 time)
{
  FpTally *tally = &walk->sums->tally;

  fp_tally_use_state_times (tally);
  tally->state_times.data[(gsize)row * FP_N_STATES + state] += time;
  if (fp_state_is_on_cpu (state) || fp_state_is_off_cpu (state))
    {
      fp_tally_add_cost (tally, row, walk->cpu_type, fp_state_is_on_cpu (state) ? time : 0);
      fp_tally_add_cost (tally, row, walk->off_cpu_type, fp_state_is_on_cpu (state) ? 0 : time);
    }
}

static void
add_states (Walk *walk, guint32 row, FpRange piece)
{
  const FpStates *states = walk->states;

  /* A span's own state wins: a message is in transit whatever its sender does meanwhile. */
  if (!fp_state_is_running (walk->span->state))
    {
      add_state_time (walk, row, walk->span->state, piece.to - piece.from);
      return;
    }
  for (;; walk->next_state++)
    {
      const gsize next = walk->next_state;
      const FpTime change
          = next < states->times.len
                ? fp_clock_to_reference (&walk->host->clock, states->times.data[next])
                : FP_TIME_MAX;
      const FpTime end = MIN (change, piece.to);

      if (end > piece.from)
        {
          add_state_time (walk, row,
                          next > 0 ? states->changes.data[next - 1].state : FP_STATE_UNKNOWN,
                          end - piece.from);
          piece.from = end;
        }
      if (change >= piece.to)
        return;
    }
}

/* A counter is taken to grow evenly between two readings. */
static void
add_counters (const Walk *walk, guint32 row, gsize step, FpRange whole, FpRange piece)
{
  const FpCapture *capture = walk->host->capture;
  const gsize width = capture->counter_types.len;
  const gint64 *before = walk->lane->counters.data + step * width;
  const gint64 length = whole.to - whole.from;

  for (gsize i = 0; i < width; i++)
    {
      __int128 growth = MAX ((__int128)before[width + i] - before[i], 0);

      if (length > 0)
        growth = growth * (piece.to - whole.from) / length
                 - growth * (piece.from - whole.from) / length;
      fp_tally_add_cost (&walk->sums->tally, row,
                         walk->host->type_map[capture->counter_types.data[i]], (gint64)growth);
    }
}

void
fp_thread_sums_add_time (FpThreadSums *sums,
                         const FpLane *lane,
                         const FpSpan *span,
                         gboolean weigh_empty_stack)
{
  const FpRecording *recording = sums->recording;
  const FpThreadInfo *thread = &recording->threads.data[sums->thread];
  const FpHost *host = &recording->hosts.data[thread->host];
  const FpStates *states = &thread->data->states;
  const FpClock clock = host->clock;
  const FpRange range = span->range;
  const gsize n_steps = lane->times.len;
  const guint32 time_type = fp_recording_find_type (recording, FP_TYPE_TIME);
  Walk walk = { sums,
                host,
                lane,
                states,
                span,
                fp_times_find_from (states->times.data, states->times.len, &clock, range.from),
                fp_recording_find_type (recording, FP_TYPE_CPU),
                fp_recording_find_type (recording, FP_TYPE_OFF_CPU) };
  gsize next = fp_times_find_from (lane->times.data, n_steps, &clock, range.from);
  FpRange whole = { .to = next > 0 ? fp_clock_to_reference (&clock, lane->times.data[next - 1])
                                   : FP_TIME_MIN };

  if (time_type == FP_NONE)
    return;
  for (; whole.to < range.to && !fp_poll_cancelled (next + 1, sums->cancellable, NULL); next++)
    {
      const FpStackId stack = next > 0 ? lane->steps.data[next - 1].stack : FP_EMPTY_STACK;
      const gboolean has_counters = lane->counters.len > 0 && next > 0 && next < n_steps;

      whole = (FpRange){ whole.to, next < n_steps
                                       ? fp_clock_to_reference (&clock, lane->times.data[next])
                                       : FP_TIME_MAX };

      const FpRange piece = { MAX (whole.from, range.from), MIN (whole.to, range.to) };
      if ((stack == FP_EMPTY_STACK && !weigh_empty_stack)
          || (piece.from >= piece.to && !(has_counters && whole.from == whole.to)))
        continue;

      const guint32 row = get_span_row (sums, stack, span);
      *fp_tally_edit_cost (&sums->tally, row, time_type) += piece.to - piece.from;
      if (states->times.len > 0)
        add_states (&walk, row, piece);
      if (has_counters)
        add_counters (&walk, row, next - 1, whole, piece);
    }
}

/* Brings a weight to the recording's scale, which another input may have made finer. */
static void
add_weight (FpThreadSums *sums, const FpHost *host, guint32 row, guint16 own_type, gint64 weight)
{
  const guint32 type = host->type_map[own_type];

  for (guint scale = host->capture->types.data[own_type].scale;
       scale < sums->recording->types.data[type].scale; scale++)
    sums->tally.overflowed |= __builtin_mul_overflow (weight, 10, &weight);
  fp_tally_add_cost (&sums->tally, row, type, weight);
}

void
fp_thread_sums_add_samples (FpThreadSums *sums, const FpSpan *span)
{
  const FpThreadInfo *thread = &sums->recording->threads.data[sums->thread];
  const FpHost *host = &sums->recording->hosts.data[thread->host];
  const FpSamples *samples = &thread->data->samples;
  const FpRange range = host->capture->timed ? span->range : FP_RANGE_ALL;
  const gsize end
      = fp_times_find_from (samples->times.data, samples->times.len, &host->clock, range.to);

  for (gsize i
       = fp_times_find_from (samples->times.data, samples->times.len, &host->clock, range.from);
       i < end && !fp_poll_cancelled (i + 1, sums->cancellable, NULL); i++)
    {
      const FpSample *sample = &samples->rows.data[i];
      const guint32 row = get_span_row (sums, sample->stack, span);

      add_weight (sums, host, row, sample->type, sample->weight);
      if (sample->count_type != FP_NO_TYPE)
        add_weight (sums, host, row, sample->count_type, 1);
    }
}
