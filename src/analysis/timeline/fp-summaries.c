#include "timeline/fp-summaries.h"

#define LOOK_AHEAD 12

static gsize
count_blocks (const FpStateSummary *summary)
{
  return (summary->n_changes + FP_STATE_BLOCK - 1) / FP_STATE_BLOCK;
}

static void
sum_blocks (FpStateSummary *summary, FpTime end)
{
  summary->block_times = g_new (FpTime, count_blocks (summary));
  summary->block_sums = g_new (FpStateTimes, count_blocks (summary));
  for (gsize i = 0; i < summary->n_changes; i++)
    {
      const FpTime until
          = i + 1 < summary->n_changes ? summary->times[i + 1] : MAX (end, summary->times[i]);

      if (i % FP_STATE_BLOCK == 0)
        {
          summary->block_times[i / FP_STATE_BLOCK] = summary->times[i];
          summary->block_sums[i / FP_STATE_BLOCK] = summary->total;
        }
      summary->total.of[fp_state_summary_get (summary, i + 1)] += until - summary->times[i];
    }
}

void
fp_state_summary_init (FpStateSummary *summary, const FpStates *states, FpTime end)
{
  *summary
      = (FpStateSummary){ states->times.data, states->times.len, .changes = states->changes.data };
  sum_blocks (summary, end);
}

void
fp_state_summary_init_cpu (FpStateSummary *summary, const FpCpu *cpu, FpTime end)
{
  *summary = (FpStateSummary){ cpu->times.data, cpu->times.len, .threads = cpu->threads.data };
  sum_blocks (summary, end);
}

void
fp_state_summary_clear (FpStateSummary *summary)
{
  g_free (summary->block_times);
  g_free (summary->block_sums);
}

/* Adds the whole blocks from `block` on that end before `end`, and returns the block after them. */
static gsize
add_blocks (const FpStateSummary *summary, gsize block, FpTime end, FpStateTimes *times)
{
  const gsize last
      = fp_times_gallop (summary->block_times, count_blocks (summary), block + 1, end) - 1;

  if (last > block)
    for (guint state = 0; state < FP_N_STATES; state++)
      times->of[state]
          += summary->block_sums[last].of[state] - summary->block_sums[block].of[state];
  return last;
}

gsize
fp_state_summary_measure (const FpStateSummary *summary,
                          gsize n_passed,
                          FpRange range,
                          FpStateTimes *times)
{
  FpTime now = range.from;

  *times = (FpStateTimes){ 0 };
  for (; n_passed < summary->n_changes && summary->times[n_passed] < range.to; n_passed++)
    {
      times->of[fp_state_summary_get (summary, n_passed)] += summary->times[n_passed] - now;
      if (n_passed % FP_STATE_BLOCK == 0)
        n_passed
            = add_blocks (summary, n_passed / FP_STATE_BLOCK, range.to, times) * FP_STATE_BLOCK;
      now = summary->times[n_passed];
    }
  times->of[fp_state_summary_get (summary, n_passed)] += range.to - now;
  return n_passed;
}

static inline FpDepths
get_depths (const FpLaneSummary *summary, guint level, gsize index)
{
  if (level > 0)
    return summary->levels[level][index];

  const FpStep step = summary->lane->steps.data[index];
  const guint32 depth = summary->stacks[step.stack].depth;
  return (FpDepths){ summary->kept != NULL ? summary->kept[index]
                                           : depth - (step.kind == FP_STEP_ENTRY),
                     depth, step.stack };
}

static inline void
merge (FpDepths *into, FpDepths other)
{
  into->kept = MIN (into->kept, other.kept);
  into->deepest = other.depth > into->depth ? other.deepest : into->deepest;
  into->depth = MAX (into->depth, other.depth);
}

/* Only an inferred step can keep less than its kind implies. */
static guint32 *
list_kept_depths (const FpLaneSummary *summary, const FpCapture *capture)
{
  const FpStep *steps = summary->lane->steps.data;
  guint32 *kept = NULL;

  for (gsize i = 0; i < summary->lengths[0]; i++)
    {
      if (steps[i].kind != FP_STEP_INFERRED)
        continue;

      const FpStackId common = fp_capture_find_common_stack (
          capture, i > 0 ? steps[i - 1].stack : FP_EMPTY_STACK, steps[i].stack);
      if (common == steps[i].stack)
        continue;
      if (kept == NULL)
        {
          kept = g_new (guint32, summary->lengths[0]);
          for (gsize j = 0; j < summary->lengths[0]; j++)
            kept[j] = get_depths (summary, 0, j).kept;
        }
      kept[i] = summary->stacks[common].depth;
    }
  return kept;
}

void
fp_lane_summary_init (FpLaneSummary *summary, const FpCapture *capture, const FpLane *lane)
{
  *summary = (FpLaneSummary){ lane, capture->stacks.data, .n_levels = 1,
                              .lengths = { lane->steps.len } };
  summary->times[0] = lane->times.data;
  summary->kept = list_kept_depths (summary, capture);
  for (guint below = 0; summary->lengths[below] > FP_LANE_FAN_OUT; below++)
    {
      const gsize length = (summary->lengths[below] + FP_LANE_FAN_OUT - 1) / FP_LANE_FAN_OUT;
      FpDepths *level = g_new (FpDepths, length);
      FpTime *times = g_new (FpTime, length);

      for (gsize i = 0; i < length; i++)
        {
          FpDepths depths = { .kept = G_MAXUINT32 };
          for (gsize j = i * FP_LANE_FAN_OUT;
               j < MIN ((i + 1) * FP_LANE_FAN_OUT, summary->lengths[below]); j++)
            merge (&depths, get_depths (summary, below, j));
          level[i] = depths;
          times[i] = summary->times[below][i * FP_LANE_FAN_OUT];
        }
      summary->levels[below + 1] = level;
      summary->times[below + 1] = times;
      summary->lengths[below + 1] = length;
      summary->n_levels++;
    }
  summary->max_depth = fp_lane_summary_measure (summary, 0, lane->steps.len).depth;
}

void
fp_lane_summary_clear (FpLaneSummary *summary)
{
  g_free (summary->kept);
  for (guint level = 1; level < summary->n_levels; level++)
    {
      g_free (summary->levels[level]);
      g_free (summary->times[level]);
    }
}

/* Counts on the lowest level that has no more elements between the edges than there are edges, so
 * that one pass over them does. Returns that level. */
static guint
count_elements (const FpLaneSummary *summary, const FpTime *edges, gsize n_edges, gsize *counts)
{
  guint level = summary->n_levels - 1;
  gsize first = 0, end = 0;

  for (;; level--)
    {
      const FpTime *times = summary->times[level];

      first = fp_times_gallop (times, summary->lengths[level], first, edges[0]);
      end = fp_times_gallop (times, summary->lengths[level], end, edges[n_edges - 1]);
      if (level == 0 || (end - first) * FP_LANE_FAN_OUT > n_edges)
        break;
      first = (first - (first > 0)) * FP_LANE_FAN_OUT;
      end = (end - (end > 0)) * FP_LANE_FAN_OUT;
    }
  for (gsize i = 0; i < n_edges; i++)
    {
      while (first < end && summary->times[level][first] < edges[i])
        first++;
      counts[i] = first;
    }
  return level;
}

/* A level at a time for all the edges, so that their cache misses overlap. */
void
fp_lane_summary_count_steps (const FpLaneSummary *summary,
                             const FpTime *edges,
                             gsize n_edges,
                             gsize *counts)
{
  for (guint level = count_elements (summary, edges, n_edges, counts); level-- > 0;)
    {
      const FpTime *times = summary->times[level];
      const gsize last = summary->lengths[level] - 1;

      for (gsize i = 0; i < n_edges; i++)
        {
          if (counts[i] == 0)
            continue;

          const gsize ahead = (counts[MIN (i + LOOK_AHEAD, n_edges - 1)] - 1) * FP_LANE_FAN_OUT;
          gsize passed = (counts[i] - 1) * FP_LANE_FAN_OUT;

          for (gsize j = 0; j <= FP_LANE_FAN_OUT; j += FP_LANE_FAN_OUT / 2)
            __builtin_prefetch (times + MIN (ahead + j, last));
          for (gsize stride = FP_LANE_FAN_OUT / 2; stride > 0; stride /= 2)
            passed += stride * (times[MIN (passed + stride, last)] < edges[i]);
          counts[i] = MIN (passed, last) + 1;
        }
    }
}

static inline gsize
get_element (gsize step, guint level)
{
  return step >> (level * FP_LANE_FAN_BITS);
}

static inline void
merge_elements (FpDepths *into, const FpLaneSummary *summary, guint level, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++)
    merge (into, get_depths (summary, level, i));
}

/* Takes `step`, and the steps after (1) or before (-1) it in its element of `level`. It stops at an
 * element that holds nothing new, which in a crowded stretch is nearly always the first. */
static inline void
merge_flank (FpDepths *into, const FpLaneSummary *summary, guint level, gsize step, int direction)
{
  while (level > 0)
    {
      const FpDepths whole = get_depths (summary, level, get_element (step, level));
      if (whole.kept >= into->kept && whole.depth <= into->depth)
        return;

      const gsize child = get_element (step, --level);
      const gsize eldest = child - child % FP_LANE_FAN_OUT;
      merge_elements (into, summary, level, direction > 0 ? child + 1 : eldest,
                      direction > 0 ? eldest + FP_LANE_FAN_OUT : child);
    }
  merge (into, get_depths (summary, 0, step));
}

FpDepths
fp_lane_summary_measure (const FpLaneSummary *summary, gsize first, gsize end)
{
  FpDepths depths = { .kept = G_MAXUINT32 };

  if (end <= first + FP_LANE_FAN_OUT)
    {
      merge_elements (&depths, summary, 0, first, end);
      return depths;
    }

  /* The highest level on which the two ends are in different elements. */
  const guint level = (g_bit_storage (first ^ (end - 1)) - 1) / FP_LANE_FAN_BITS;

  merge_elements (&depths, summary, level, get_element (first, level) + 1,
                  get_element (end - 1, level));
  merge_flank (&depths, summary, level, first, 1);
  merge_flank (&depths, summary, level, end - 1, -1);
  return depths;
}

static gboolean
passes (FpDepths depths, FpStepTest test, guint32 depth)
{
  return test == FP_STEP_REACHES ? depths.depth >= depth : depths.kept < depth;
}

gsize
fp_lane_summary_find_next (const FpLaneSummary *summary,
                           gsize first,
                           FpStepTest test,
                           guint32 depth)
{
  for (guint level = 0; first < summary->lengths[level];)
    if (passes (get_depths (summary, level, first), test, depth))
      {
        if (level == 0)
          return first;
        first *= FP_LANE_FAN_OUT;
        level--;
      }
    else if (++first % FP_LANE_FAN_OUT == 0 && level + 1 < summary->n_levels)
      {
        first /= FP_LANE_FAN_OUT;
        level++;
      }
  return FP_NO_STEP;
}

gsize
fp_lane_summary_find_previous (const FpLaneSummary *summary,
                               gsize end,
                               FpStepTest test,
                               guint32 depth)
{
  for (guint level = 0; end > 0;)
    if (passes (get_depths (summary, level, end - 1), test, depth))
      {
        if (level == 0)
          return end - 1;
        level--;
        end = MIN (end * FP_LANE_FAN_OUT, summary->lengths[level]);
      }
    else if (--end % FP_LANE_FAN_OUT == 0 && level + 1 < summary->n_levels)
      {
        end /= FP_LANE_FAN_OUT;
        level++;
      }
  return FP_NO_STEP;
}

FpStackId *
fp_stack_jumps_new (const FpCapture *capture)
{
  const FpStack *stacks = capture->stacks.data;
  FpStackId *jumps = g_new0 (FpStackId, capture->stacks.len);

  /* Two equal jumps in a row merge into one, as the digits of a skew binary number do. */
  for (FpStackId stack = 1; stack < capture->stacks.len; stack++)
    {
      const FpStackId parent = stacks[stack].parent;
      const FpStackId near = jumps[parent];
      const FpStackId far = jumps[near];

      jumps[stack]
          = stacks[parent].depth - stacks[near].depth == stacks[near].depth - stacks[far].depth
                ? far
                : parent;
    }
  return jumps;
}
