#include "timeline/fp-stack-sums.h"

#include "base/fp-index.h"

/* A block has this many steps for each stack of its capture, so that its sums take at most two
 * bytes a step, and mostly far less. */
#define STEPS_PER_STACK 8
#define MIN_BLOCK_STEPS 4096
#define STEPS_PER_BATCH 256

typedef struct
{
  GMutex lock;
  FpIndex by_start; /* (lane, first step) */
  GPtrArray *sums;  /* a GArray of FpStackSum for each */
} Blocks;

static gpointer
blocks_new (const FpRecording *recording)
{
  Blocks *blocks = g_new0 (Blocks, 1);

  g_mutex_init (&blocks->lock);
  blocks->sums = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  return blocks;
}

static void
blocks_free (gpointer data)
{
  Blocks *blocks = data;

  g_mutex_clear (&blocks->lock);
  fp_index_clear (&blocks->by_start);
  g_ptr_array_unref (blocks->sums);
  g_free (blocks);
}

static const GArray *
find_block (Blocks *blocks, const FpLane *lane, gsize first)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&blocks->lock);
  const guint32 index = fp_index_lookup (&blocks->by_start, (guintptr)lane, first);

  return index != FP_NONE ? blocks->sums->pdata[index] : NULL;
}

static void
keep_block (Blocks *blocks, const FpLane *lane, gsize first, const FpStackSum *sums, gsize n_sums)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&blocks->lock);

  fp_shortage_check (n_sums * sizeof *sums);
  fp_index_insert (&blocks->by_start, (guintptr)lane, first, blocks->sums->len);
  g_ptr_array_add (blocks->sums, g_array_new (FALSE, FALSE, sizeof *sums));
  g_array_append_vals (blocks->sums->pdata[blocks->sums->len - 1], sums, n_sums);
}

static inline FpStackSum
measure_step (const FpLane *lane, const FpClock *clock, gsize i)
{
  return (FpStackSum){ lane->steps.data[i].stack, lane->steps.data[i].kind == FP_STEP_ENTRY,
                       fp_clock_to_reference (clock, lane->times.data[i + 1])
                           - fp_clock_to_reference (clock, lane->times.data[i]) };
}

/* `sums` has room for every stack. Returns how many did anything, which it puts first. */
static gsize
add_up (const FpHost *host,
        const FpLane *lane,
        gsize first,
        gsize end,
        FpStackSum *sums,
        GCancellable *cancellable)
{
  const FpClock clock = host->clock;
  const gsize n_stacks = host->capture->stacks.len;
  gsize n_sums = 0;

  memset (sums, 0, n_stacks * sizeof *sums);
  for (gsize i = first; i < end && !fp_poll_cancelled (i, cancellable, NULL); i++)
    {
      const FpStackSum step = measure_step (lane, &clock, i);

      sums[step.stack].n_entries += step.n_entries;
      sums[step.stack].time += step.time;
    }
  for (FpStackId stack = 0; stack < n_stacks; stack++)
    {
      const FpStackSum sum = { stack, sums[stack].n_entries, sums[stack].time };

      sums[n_sums] = sum;
      n_sums += (sum.n_entries | sum.time) != 0;
    }
  return n_sums;
}

void
fp_sum_stacks (const FpRecording *recording,
               const FpHost *host,
               const FpLane *lane,
               gsize first,
               gsize end,
               FpStackSumsFunc func,
               gpointer user_data,
               GCancellable *cancellable)
{
  static const FpSummaryKind kind = { blocks_new, blocks_free };
  Blocks *blocks = fp_recording_get_summary (recording, &kind);
  const gsize n_stacks = host->capture->stacks.len;
  const gsize block_steps = MAX (MIN_BLOCK_STEPS, STEPS_PER_STACK * n_stacks);
  /* All of a lane is often the only question, as on the command line. */
  const gboolean is_worth_keeping = first > 0 || end + 1 < lane->steps.len;
  g_autofree FpStackSum *sums
      = g_new (FpStackSum, MAX (STEPS_PER_BATCH, MIN (end - first, n_stacks)));

  for (gsize next; first < end && !g_cancellable_is_cancelled (cancellable); first = next)
    {
      next = MIN (end, (first / block_steps + 1) * block_steps);

      const gboolean is_whole = next - first == block_steps;
      const GArray *known = is_whole ? find_block (blocks, lane, first) : NULL;

      if (known != NULL)
        func ((const FpStackSum *)(gconstpointer)known->data, known->len, user_data);
      else if (next - first >= n_stacks)
        {
          const gsize n_sums = add_up (host, lane, first, next, sums, cancellable);

          if (is_whole && is_worth_keeping && !g_cancellable_is_cancelled (cancellable))
            keep_block (blocks, lane, first, sums, n_sums);
          func (sums, n_sums, user_data);
        }
      else
        {
          /* Too few steps to be worth a pass over all stacks. */
          next = MIN (next, first + STEPS_PER_BATCH);
          for (gsize i = first; i < next; i++)
            sums[i - first] = measure_step (lane, &host->clock, i);
          func (sums, next - first, user_data);
        }
    }
}
