/* The counts and statistics: a replay of one lane's calls. */
#include "calltree/fp-call-tree-private.h"
#include "calltree/fp-thread-sums.h"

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
  guint32 calls_type;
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
add_statistic (FpTally *tally, guint32 row, FpCallTime time, gint64 value, const FpCall *call)
{
  if (G_UNLIKELY (tally->statistics[time].len == 0))
    fp_tally_use_statistic (tally, time);
  fp_statistic_add (&tally->statistics[time].data[row], value, call);
}

static inline void
end_call (Replay *replay)
{
  const OpenCall *open = &replay->open[replay->depth--];
  const gint64 duration = replay->now - open->start;

  replay->open[replay->depth].callee_time += duration;
  if (G_UNLIKELY (!open->is_counted))
    return;

  FpTally *tally = &replay->sums->tally;
  const FpCall call = { { open->start, replay->now }, replay->sums->thread };
  const guint32 row = fp_thread_sums_get_row (replay->sums, open->stack);

  fp_tally_get_costs (tally, row)[replay->calls_type]++;
  add_statistic (tally, row, FP_CALL_DURATION, duration, &call);
  add_statistic (tally, row, FP_CALL_SELF, duration - open->callee_time, &call);
  if (replay->cpu.known > open->cpu.known)
    add_statistic (tally, row, FP_CALL_CPU, replay->cpu.on_cpu - open->cpu.on_cpu, &call);
}

static void
jump_to (Replay *replay, FpStackId stack, gboolean is_counted)
{
  const FpStack *stacks = replay->capture->stacks.data;
  const FpStackId common
      = fp_capture_find_common_stack (replay->capture, replay->open[replay->depth].stack, stack);

  while (replay->depth > stacks[common].depth)
    end_call (replay);
  replay->depth = stacks[stack].depth;
  for (; stack != common; stack = stacks[stack].parent)
    begin_call (replay, stacks[stack].depth, stack, is_counted);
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
    .calls_type = fp_recording_find_type (sums->recording, FP_TYPE_CALLS),
    .next_state
    = fp_times_find_from (states->times.data, states->times.len, &host->clock, range.from),
  };

  if (first > 0)
    jump_to (&replay, lane->steps.data[first - 1].stack, TRUE);
  if (lane->has_uncounted_calls)
    find_uncounted_calls (&replay, lane, first);
  skip_calls_that_end_at (&replay, lane, first);

  for (gsize i = first; i < end; i++)
    {
      const FpStep step = lane->steps.data[i];

      if (fp_poll_cancelled (i + 1, sums->cancellable, NULL))
        return;
      advance (&replay, fp_clock_to_reference (&replay.clock, lane->times.data[i]));
      if (step.kind == FP_STEP_ENTRY)
        begin_call (&replay, ++replay.depth, step.stack, TRUE);
      else if (step.kind == FP_STEP_EXIT)
        end_call (&replay);
      else
        jump_to (&replay, step.stack, FALSE);
    }
  if (replay.depth > 0)
    {
      advance (&replay, range.to);
      jump_to (&replay, FP_EMPTY_STACK, FALSE);
    }
}
