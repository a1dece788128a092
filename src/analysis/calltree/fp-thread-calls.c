/* The counts and statistics: a replay of one lane's calls. */
#include "base/fp-huge-pages.h"
#include "calltree/fp-thread-sums.h"
#include "timeline/fp-call-iter.h"
#include "timeline/fp-stack-sums.h"

/* How many steps ahead to fetch the sums that a call will need. */
#define LOOKAHEAD 24

/* Running sums of a thread's time in states, read at times that never decrease. */
typedef struct
{
  gint64 on_cpu;
  gint64 known;
} CpuReading;

typedef struct
{
  FpTime start;
  gint64 callee_time;
  CpuReading cpu;
  FpStackId stack;
  gboolean is_counted;
} OpenCall;

typedef struct
{
  FpThreadSums *sums;
  const FpCapture *capture;
  FpClock clock;
  OpenCall *open; /* by depth; the one at 0 stands for the thread */
  guint32 depth;

  const FpStates *states;
  gsize next_state;
  FpTime now;
  CpuReading cpu;
} Replay;

static void
read_states_until (Replay *replay, FpTime time)
{
  const FpStates *states = replay->states;

  for (FpTime from = replay->now;; replay->next_state++)
    {
      const gsize next = replay->next_state;
      const FpTime change = next < states->times.len
                                ? fp_clock_to_reference (&replay->clock, states->times.data[next])
                                : FP_TIME_MAX;
      const FpState state = next > 0 ? states->changes.data[next - 1].state : FP_STATE_UNKNOWN;
      const gint64 length = MAX (MIN (change, time) - from, 0);

      replay->cpu.on_cpu += fp_state_is_on_cpu (state) ? length : 0;
      replay->cpu.known += fp_state_is_on_cpu (state) || fp_state_is_off_cpu (state) ? length : 0;
      from += length;
      if (change >= time)
        return;
    }
}

static inline void
advance (Replay *replay, FpTime time)
{
  if (replay->states->times.len > 0)
    read_states_until (replay, time);
  replay->now = time;
}

static inline void
begin_call (Replay *replay, guint32 depth, FpStackId stack, gboolean is_counted)
{
  replay->open[depth] = (OpenCall){ replay->now, 0, replay->cpu, stack, is_counted };
}

static inline void
add_value (FpCallSums *calls, FpCallTime time, gint64 value, FpRange call)
{
  FpRunningSums *sums = &calls->sums[time];

  sums->sum += value;
  sums->sum_of_squares += (unsigned __int128)(guint64)value * (guint64)value;
  if (G_UNLIKELY (value < sums->min))
    {
      sums->min = value;
      calls->min_calls[time] = call;
    }
  if (G_UNLIKELY (value > sums->max))
    {
      sums->max = value;
      calls->max_calls[time] = call;
    }
}

static G_GNUC_NO_INLINE void
add_cpu_time (const Replay *replay, const OpenCall *open, guint32 row)
{
  FpTally *tally = &replay->sums->tally;
  const FpCall call = { { open->start, replay->now }, replay->sums->thread };

  fp_tally_use_statistic (tally, FP_CALL_CPU);
  fp_statistic_add (&tally->statistics[FP_CALL_CPU].data[row],
                    replay->cpu.on_cpu - open->cpu.on_cpu, &call);
}

static G_GNUC_NO_INLINE void
add_uncounted_time (const Replay *replay, FpStackId stack, gint64 self)
{
  if (replay->sums->self_time_type != FP_NONE && self > 0)
    fp_tally_add_cost (&replay->sums->tally, fp_thread_sums_get_row (replay->sums, stack),
                       replay->sums->self_time_type, self);
}

G_ALWAYS_INLINE static inline void
end_call (Replay *replay)
{
  const OpenCall *open = &replay->open[replay->depth--];
  const FpRange call = { open->start, replay->now };
  const gint64 duration = call.to - call.from;
  const gint64 self = duration - open->callee_time;

  replay->open[replay->depth].callee_time += duration;
  if (G_UNLIKELY (!open->is_counted))
    {
      add_uncounted_time (replay, open->stack, self);
      return;
    }

  const guint32 row = fp_thread_sums_get_row (replay->sums, open->stack);
  FpCallSums *calls = &replay->sums->calls.data[row];

  calls->count++;
  add_value (calls, FP_CALL_DURATION, duration, call);
  add_value (calls, FP_CALL_SELF, self, call);
  if (replay->cpu.known > open->cpu.known)
    add_cpu_time (replay, open, row);
}

/* Unless it is inlined early, GCC takes it for a function with no effect and drops it. */
G_ALWAYS_INLINE static inline void
prefetch_row (const FpThreadSums *sums, FpStackId stack)
{
  const guint32 row = sums->row_by_stack[stack];

  if (G_LIKELY (row != FP_NONE))
    {
      __builtin_prefetch (&sums->calls.data[row].count, TRUE);
      __builtin_prefetch (&sums->calls.data[row].sums[FP_CALL_SELF].max, TRUE);
    }
}

/* Looks back from step `next` for how each call that is open there began. */
static void
find_uncounted_calls (Replay *replay, const FpLane *lane, gsize next)
{
  guint32 depth = replay->depth;

  while (depth > 0 && next-- > 0)
    {
      const FpStep step = lane->steps.data[next];

      if (step.kind == FP_STEP_ENTRY && step.stack == replay->open[depth].stack)
        depth--;
      else if (step.kind == FP_STEP_INFERRED)
        {
          const FpStackId before = next > 0 ? lane->steps.data[next - 1].stack : FP_EMPTY_STACK;
          const FpStackId kept = fp_capture_find_common_stack (replay->capture, before, step.stack);

          for (; depth > replay->capture->stacks.data[kept].depth; depth--)
            replay->open[depth].is_counted = FALSE;
        }
    }
}

/* A call that ends just as the range begins does not touch it. */
static void
skip_calls_that_end_at (Replay *replay, const FpLane *lane, gsize next)
{
  FpStackId kept = replay->open[replay->depth].stack;

  for (; next < lane->times.len
         && fp_clock_to_reference (&replay->clock, lane->times.data[next]) == replay->now;
       next++)
    kept = fp_capture_find_common_stack (replay->capture, kept, lane->steps.data[next].stack);
  for (guint32 depth = replay->depth; depth > replay->capture->stacks.data[kept].depth; depth--)
    replay->open[depth].is_counted = FALSE;
}

static void
replay_calls (Replay *replay, FpCallIter *iter, FpTime until)
{
  FpThreadSums *sums = replay->sums;
  const FpStep *steps = iter->lane->steps.data;
  const gsize end = iter->end;

  /* A call takes two steps, and a stack one row. */
  FP_COLUMN_RESERVE_HUGE (sums->calls, MIN ((end - iter->next) / 2, replay->capture->stacks.len));
  for (gsize i = 1; fp_call_iter_next (iter) && !fp_poll_cancelled (i, sums->cancellable, NULL);
       i++)
    {
      prefetch_row (sums, steps[MIN (iter->step + LOOKAHEAD, end - 1)].stack);
      advance (replay, G_UNLIKELY (iter->is_cut)
                           ? until
                           : fp_clock_to_reference (&replay->clock, fp_call_iter_get_time (iter)));
      if (iter->is_start)
        begin_call (replay, ++replay->depth, iter->stack, iter->is_recorded);
      else
        end_call (replay);
    }
}

static void
add_stack_sums (const FpStackSum *items, gsize n_items, gpointer data)
{
  FpThreadSums *sums = data;
  const guint32 calls_type = sums->calls_type;
  const guint32 time_type = sums->self_time_type;

  for (const FpStackSum *item = items; item < items + n_items; item++)
    if (item->stack != FP_EMPTY_STACK
        && (item->n_entries | (time_type != FP_NONE && item->time > 0)))
      {
        const guint32 row = fp_thread_sums_get_row (sums, item->stack);

        *fp_tally_edit_cost (&sums->tally, row, calls_type) += item->n_entries;
        if (time_type != FP_NONE)
          *fp_tally_edit_cost (&sums->tally, row, time_type) += item->time;
      }
}

/* Gives the counts and times that replay_calls() would, without the statistics. */
static void
count_steps (const Replay *replay, const FpLane *lane, gsize first, gsize end, FpTime until)
{
  FpThreadSums *sums = replay->sums;
  const FpRecording *recording = sums->recording;
  const FpTime start
      = first < end ? fp_clock_to_reference (&replay->clock, lane->times.data[first]) : until;

  for (guint32 depth = 1; depth <= replay->depth; depth++)
    if (replay->open[depth].is_counted)
      add_stack_sums (&(FpStackSum){ replay->open[depth].stack, 1 }, 1, sums);
  add_stack_sums (&(FpStackSum){ replay->open[replay->depth].stack, 0, start - replay->now }, 1,
                  sums);
  if (first >= end)
    return;

  const FpStep last = lane->steps.data[end - 1];
  const FpTime last_time = fp_clock_to_reference (&replay->clock, lane->times.data[end - 1]);
  fp_sum_stacks (recording, &recording->hosts.data[recording->threads.data[sums->thread].host],
                 lane, first, end - 1, add_stack_sums, sums, sums->cancellable);
  if (last.stack != FP_EMPTY_STACK)
    add_stack_sums (&(FpStackSum){ last.stack, last.kind == FP_STEP_ENTRY, until - last_time }, 1,
                    sums);
}

void
fp_thread_sums_add_calls (FpThreadSums *sums, const FpLane *lane, FpRange range)
{
  const FpThreadInfo *thread = &sums->recording->threads.data[sums->thread];
  const FpHost *host = &sums->recording->hosts.data[thread->host];
  const FpStates *states = &thread->data->states;
  const gsize first
      = fp_times_find_from (lane->times.data, lane->times.len, &host->clock, range.from);
  const gsize end = fp_times_find_from (lane->times.data, lane->times.len, &host->clock, range.to);
  g_autofree OpenCall *open = g_new0 (OpenCall, (gsize)lane->max_depth + 1);
  Replay replay = {
    .sums = sums,
    .capture = host->capture,
    .clock = host->clock,
    .open = open,
    .states = states,
    .now = range.from,
    .next_state
    = fp_times_find_from (states->times.data, states->times.len, &host->clock, range.from),
  };
  g_auto (FpCallIter) iter = { 0 };

  fp_call_iter_init (&iter, host->capture, lane, first, end);
  while (first > 0 && iter.open != lane->steps.data[first - 1].stack && fp_call_iter_next (&iter))
    begin_call (&replay, ++replay.depth, iter.stack, TRUE);
  if (lane->has_uncounted_calls)
    find_uncounted_calls (&replay, lane, first);
  skip_calls_that_end_at (&replay, lane, first);

  if (sums->costs_only)
    count_steps (&replay, lane, first, end, range.to);
  else
    replay_calls (&replay, &iter, range.to);
}

void
fp_thread_sums_merge_calls (const FpThreadSums *sums, gsize row, FpTally *tally, gsize tally_row)
{
  const FpCallSums *calls = sums->calls.len > 0 ? &sums->calls.data[row] : NULL;

  if (calls == NULL || calls->count == 0)
    return;
  fp_tally_add_cost (tally, tally_row, sums->calls_type, (gint64)calls->count);
  if (sums->self_time_type != FP_NONE)
    fp_tally_add_cost (tally, tally_row, sums->self_time_type, calls->sums[FP_CALL_SELF].sum);
  for (FpCallTime time = FP_CALL_DURATION; time <= FP_CALL_SELF; time++)
    {
      const FpRunningSums *running = &calls->sums[time];
      const FpStatistic statistic = { running->sum_of_squares,
                                      running->sum,
                                      calls->count,
                                      running->min,
                                      running->max,
                                      { calls->min_calls[time], sums->thread },
                                      { calls->max_calls[time], sums->thread } };

      fp_tally_use_statistic (tally, time);
      fp_statistic_merge (&tally->statistics[time].data[tally_row], &statistic);
    }
}
