/* Cuts a finished capture to a range, so that all of it sums to what that range did before. Packets
 * stay, as clocks are fitted to them all, and so do the neighbouring states and their wake-ups. */
#include "model/builder/fp-builder-private.h"

/* Makes room for `n_new` items in place of the first `n_old`. */
#define REPLACE_FIRST(column, n_old, n_new)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    FP_COLUMN_RESERVE (column, n_new);                                                             \
    memmove ((column).data + (n_new), (column).data + (n_old),                                     \
             ((column).len - (n_old)) * sizeof *(column).data);                                    \
    (column).len = (column).len - (n_old) + (n_new);                                               \
  }                                                                                                \
  G_STMT_END

#define KEEP(column, part)                                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    (column).len = (part).end;                                                                     \
    FP_COLUMN_REMOVE (column, 0, (part).first);                                                    \
    FP_COLUMN_SHRINK (column);                                                                     \
  }                                                                                                \
  G_STMT_END

typedef struct
{
  gsize first;
  gsize end;
} Part;

static gsize
count_before (const FpTime *times, gsize n, FpTime time)
{
  return time != FP_TIME_MIN ? fp_times_find_after (times, n, time - 1) : 0;
}

static Part
find_inside (const FpTime *times, gsize n, FpRange range)
{
  return (Part){ count_before (times, n, range.from), count_before (times, n, range.to) };
}

/* Of values that hold until the next one: those that hold in the range, and never none. The first
 * is moved into the range. */
static Part
clip_changes (FpTime *times, gsize n, FpRange range)
{
  if (n == 0)
    return (Part){ 0 };

  const gsize first = MAX (fp_times_find_after (times, n, range.from), 1) - 1;
  const gsize end = count_before (times, n, range.to);
  times[first] = CLAMP (times[first], range.from, range.to);
  return (Part){ first, MAX (end, first + 1) };
}

/* A step for each call that is open before step `next`: an entry if the range would count it. */
static FpStep *
list_open_calls (const FpCapture *capture, const FpLane *lane, gsize next, FpTime start)
{
  const FpStack *stacks = capture->stacks.data;
  const FpStackId open = lane->steps.data[next - 1].stack;
  FpStep *calls = g_new (FpStep, stacks[open].depth);
  FpStackId lasting = open;

  for (gsize i = next; i < lane->times.len && lane->times.data[i] == start; i++)
    lasting = fp_capture_find_common_stack (capture, lasting, lane->steps.data[i].stack);
  for (FpStackId call = open; call != FP_EMPTY_STACK;)
    {
      const FpStep step = lane->steps.data[--next];
      const FpStackId before = next > 0 ? lane->steps.data[next - 1].stack : FP_EMPTY_STACK;
      const FpStackId older = fp_capture_find_common_stack (capture, before, call);

      for (; call != older; call = stacks[call].parent)
        calls[stacks[call].depth - 1]
            = (FpStep){ call,
                        step.kind == FP_STEP_ENTRY && stacks[call].depth <= stacks[lasting].depth
                            ? FP_STEP_ENTRY
                            : FP_STEP_INFERRED };
    }
  return calls;
}

/* The counters' readings at a time between step `next` and the one before. */
static gint64 *
read_counters (const FpLane *lane, gsize width, gsize next, FpTime time)
{
  const gint64 *before = lane->counters.data + (next - 1) * width;
  const FpTime *times = lane->times.data + next - 1;
  gint64 *readings = g_new (gint64, width);

  for (gsize i = 0; i < width; i++)
    readings[i] = (gint64)(before[i]
                           + MAX ((__int128)before[width + i] - before[i], 0) * (time - times[0])
                                 / (times[1] - times[0]));
  return readings;
}

static gboolean
is_open_before (const FpLane *lane, gsize next)
{
  return next > 0 && lane->steps.data[next - 1].stack != FP_EMPTY_STACK;
}

/* Makes step `index` the last one. `readings` may be NULL. */
static void
end_lane (FpLane *lane, gsize index, FpTime time, const gint64 *readings, gsize width)
{
  lane->times.data[index] = time;
  lane->steps.data[index] = (FpStep){ FP_EMPTY_STACK, FP_STEP_INFERRED };
  if (readings != NULL)
    memcpy (lane->counters.data + index * width, readings, width * sizeof *readings);
}

static void
cut_lane (const FpCapture *capture, FpLane *lane, FpRange range)
{
  if (lane->steps.len == 0)
    return;

  const gsize width = lane->counters.len / lane->steps.len;
  Part part = find_inside (lane->times.data, lane->times.len, range);
  const gboolean starts_open = is_open_before (lane, part.first);
  const gsize n_open
      = starts_open ? capture->stacks.data[lane->steps.data[part.first - 1].stack].depth : 0;
  g_autofree FpStep *open
      = starts_open ? list_open_calls (capture, lane, part.first, range.from) : NULL;
  g_autofree gint64 *first_readings
      = starts_open && width > 0 ? read_counters (lane, width, part.first, range.from) : NULL;

  if (is_open_before (lane, part.end))
    {
      g_autofree gint64 *readings
          = width > 0 ? read_counters (lane, width, part.end, range.to) : NULL;

      end_lane (lane, part.end++, range.to, readings, width);
    }
  else if (part.first == part.end)
    {
      /* One step still tells that the thread has calls, which decides what is summed of it. */
      end_lane (lane, 0, CLAMP (lane->times.data[0], range.from, range.to), NULL, 0);
      part = (Part){ 0, 1 };
    }

  lane->times.len = lane->steps.len = part.end;
  lane->counters.len = part.end * width;
  REPLACE_FIRST (lane->times, part.first, n_open);
  REPLACE_FIRST (lane->steps, part.first, n_open);
  if (width > 0)
    REPLACE_FIRST (lane->counters, part.first * width, n_open * width);
  for (gsize i = 0; i < n_open; i++)
    {
      lane->times.data[i] = range.from;
      lane->steps.data[i] = open[i];
      lane->has_uncounted_calls |= open[i].kind == FP_STEP_INFERRED;
      if (width > 0)
        memcpy (lane->counters.data + i * width, first_readings, width * sizeof (gint64));
    }
  FP_COLUMN_SHRINK (lane->times);
  FP_COLUMN_SHRINK (lane->steps);
  FP_COLUMN_SHRINK (lane->counters);
}

/* Returns which of the wake-ups stay. */
static Part
cut_states (FpThread *thread, FpRange range)
{
  FpStates *states = &thread->states;
  const Part inside = find_inside (states->times.data, states->times.len, range);
  const Part part = { inside.first - MIN (inside.first, FP_N_NEIGHBOURING_STATES),
                      MIN (inside.end + FP_N_NEIGHBOURING_STATES, states->times.len) };
  Part wakeups = { 0 };

  KEEP (states->times, part);
  KEEP (states->changes, part);
  for (gsize i = 0; i < states->changes.len; i++)
    {
      FpStateChange *change = &states->changes.data[i];

      if (!fp_state_is_blocked (change->state) || change->detail == FP_NONE)
        continue;
      wakeups = (Part){ wakeups.end > 0 ? wakeups.first : change->detail, change->detail + 1 };
      change->detail -= wakeups.first;
    }
  KEEP (thread->wakeups, wakeups);
  return wakeups;
}

static void
cut_points (FpThread *thread, FpRange range)
{
  FpCallArgs *args = &thread->call_args;
  const Part samples = find_inside (thread->samples.times.data, thread->samples.times.len, range);
  const Part instants
      = find_inside (thread->instants.times.data, thread->instants.times.len, range);
  const Part calls = find_inside (args->times.data, args->times.len, range);

  KEEP (thread->samples.times, samples);
  KEEP (thread->samples.rows, samples);
  KEEP (thread->instants.times, instants);
  KEEP (thread->instants.names, instants);
  /* A call that was open now begins with the range, and the last row for a stack is the one found.
   */
  args->times.len = args->rows.len = calls.end;
  for (gsize i = 0; i < calls.first; i++)
    args->times.data[i] = range.from;
}

static FpRange
clip (FpRange inner, FpRange range)
{
  return (FpRange){ CLAMP (inner.from, range.from, range.to),
                    CLAMP (inner.to, range.from, range.to) };
}

static void
cut_threads (FpCapture *capture, FpRange range)
{
  g_autofree Part *wakeups = g_new0 (Part, capture->threads.len + 1);
  FpNetwork *network = &capture->network;
  gsize n_links = 0;

  for (gsize i = 0; i < capture->threads.len; i++)
    {
      FpThread *thread = &capture->threads.data[i];

      thread->life = clip (thread->life, capture->range);
      for (gsize lane = 0; lane < thread->lanes.len; lane++)
        cut_lane (capture, &thread->lanes.data[lane], range);
      cut_lane (capture, &thread->inferred, range);
      cut_points (thread, range);
      wakeups[i] = cut_states (thread, range);
    }
  for (gsize i = 0; i < network->wakeups.len; i++)
    {
      FpPacketWakeup link = network->wakeups.data[i];

      if (link.wakeup < wakeups[link.thread].first || link.wakeup >= wakeups[link.thread].end)
        continue;
      link.wakeup -= wakeups[link.thread].first;
      network->wakeups.data[n_links++] = link;
    }
  network->wakeups.len = n_links;
}

static void
cut_losses (FpCapture *capture, FpRange range)
{
  gsize n = 0;

  for (gsize i = 0; i < capture->losses.len; i++)
    {
      FpLoss loss = capture->losses.data[i];

      if (loss.range.to < range.from || loss.range.from >= range.to)
        {
          capture->n_lost_events -= loss.n_events;
          continue;
        }
      loss.range = clip (loss.range, range);
      capture->losses.data[n++] = loss;
    }
  capture->losses.len = n;
}

/* One that crosses an edge stays whole, so that its arrow keeps its slant. */
static void
cut_flows (FpCapture *capture, FpRange range)
{
  gsize n = 0;

  for (gsize i = 0; i < capture->flows.len; i++)
    {
      const FpRange ends = capture->flows.data[i].range;

      if (MAX (ends.from, ends.to) >= range.from && MIN (ends.from, ends.to) < range.to)
        capture->flows.data[n++] = capture->flows.data[i];
    }
  capture->flows.len = n;
}

void
fp_capture_cut (FpCapture *capture, FpRange range)
{
  /* A range that reaches the end holds the last event too. */
  if (range.to >= capture->range.to)
    range.to = FP_TIME_MAX;
  capture->is_partial = TRUE;
  capture->range = clip (capture->range, range);
  capture->program_start = CLAMP (capture->program_start, capture->range.from, capture->range.to);
  cut_threads (capture, range);
  cut_losses (capture, range);
  cut_flows (capture, range);
  for (gsize i = 0; i < capture->cpus.len; i++)
    {
      FpCpu *cpu = &capture->cpus.data[i];
      const Part part = clip_changes (cpu->times.data, cpu->times.len, range);

      KEEP (cpu->times, part);
      KEEP (cpu->threads, part);
    }
  for (gsize i = 0; i < capture->gauges.len; i++)
    {
      FpGauge *gauge = &capture->gauges.data[i];
      const Part part = clip_changes (gauge->times.data, gauge->times.len, range);

      KEEP (gauge->times, part);
      KEEP (gauge->values, part);
    }
}
