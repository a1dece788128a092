/* While a range is loaded: forgets what lies outside it, but for the little that later events may
 * still change or that tells what goes on as the range begins and ends. */
#include "model/builder/fp-call-tracker.h"

/* Fewer items than this are not worth the work. */
#define MIN_ITEMS 32

void
fp_builder_keep_only (FpBuilder *builder, FpRange range)
{
  builder->kept = range;
}

FpRange
fp_builder_get_kept_range (const FpBuilder *builder)
{
  return builder->kept;
}

/* Where the last times begin that are all before the range, or all after it. */
static gsize
find_outside (const FpBuilder *builder, const FpTime *times, gsize n)
{
  return n == 0 || times[n - 1] < builder->kept.from
             ? 0
             : fp_times_find_after (times, n, builder->kept.to);
}

/* A call that has ended goes whole, so the steps that stay still follow from each other. */
static FpThinning
thin_steps (const FpLane *lane, gsize from)
{
  const FpStep *steps = lane->steps.data;
  const gsize n = lane->steps.len;
  FpThinning thinning = fp_thinning_new (from, n);
  g_autofree gsize *kept = g_new (gsize, n - from);
  gsize n_kept = 0;

  for (gsize i = from; i < n; i++)
    if (steps[i].kind == FP_STEP_EXIT && i + 1 < n && n_kept > 1
        && steps[kept[n_kept - 1]].kind == FP_STEP_ENTRY)
      n_kept--;
    else
      kept[n_kept++] = i;
  for (gsize i = 0; i < n_kept; i++)
    fp_thinning_keep (&thinning, kept[i]);
  fp_thinning_seal (&thinning);
  return thinning;
}

/* Entries that now share a step differ only in their call sites, so one of each is enough. */
static void
move_entries_after_loss (FpCallTracker *calls, const FpThinning *thinning)
{
  FpEntryAfterLoss *entries = calls->entries_after_loss.data;
  g_auto (FpIndex) depth_by_place = { 0 };
  gsize first = calls->entries_after_loss.len, kept = first;

  for (; first > 0 && entries[first - 1].step >= thinning->from; first--)
    {
      FpEntryAfterLoss entry = entries[first - 1];

      entry.step = fp_thinning_map (thinning, entry.step);
      if (fp_index_lookup (&depth_by_place, entry.step, entry.call_site) != entry.depth)
        entries[--kept] = entry;
      fp_index_insert (&depth_by_place, entry.step, entry.call_site, entry.depth);
    }
  FP_COLUMN_REMOVE (calls->entries_after_loss, first, kept);
}

static void
trim_lane (const FpBuilder *builder, FpCallTracker *calls, FpLane *lane)
{
  const gsize from = find_outside (builder, lane->times.data, lane->times.len);
  const gsize width = builder->capture->counter_types.len;

  if (lane->times.len - from < MIN_ITEMS + 2 * calls->n_untrimmed)
    return;

  g_auto (FpThinning) thinning = thin_steps (lane, from);
  if (lane->counters.len > 0)
    {
      lane->counters.len
          = width * fp_thinning_apply (&thinning, lane->counters.data, width * sizeof (gint64));
      FP_COLUMN_SHRINK (lane->counters);
    }
  FP_COLUMN_THIN (lane->times, &thinning);
  FP_COLUMN_THIN (lane->steps, &thinning);
  calls->n_untrimmed = lane->times.len - from;

  move_entries_after_loss (calls, &thinning);
  for (gsize i = 0; i < calls->guesses.len; i++)
    calls->guesses.data[i].step = fp_thinning_map (&thinning, calls->guesses.data[i].step);
  for (gsize i = 0; i < calls->early_calls.len; i++)
    calls->early_calls.data[i].step = fp_thinning_map (&thinning, calls->early_calls.data[i].step);
  for (gsize i = 0; i < calls->moves.len; i++)
    {
      calls->moves.data[i].from = fp_thinning_map (&thinning, calls->moves.data[i].from);
      calls->moves.data[i].to = fp_thinning_map (&thinning, calls->moves.data[i].to);
    }
}

/* Queued calls stay queued, since repairs depend on the order in which threads are built. */
void
fp_builder_trim_calls (FpBuilder *builder)
{
  for (gsize i = 0; i < builder->threads.len; i++)
    if (builder->threads.data[i].calls != NULL)
      trim_lane (builder, builder->threads.data[i].calls,
                 builder->capture->threads.data[i].lanes.data);
}

void
fp_builder_trim_cpu (const FpBuilder *builder, FpCpu *cpu)
{
  const gsize from = find_outside (builder, cpu->times.data, cpu->times.len);

  if (cpu->times.len - from < MIN_ITEMS)
    return;
  FP_COLUMN_REMOVE (cpu->times, from, cpu->times.len - 2);
  FP_COLUMN_REMOVE (cpu->threads, from, cpu->threads.len - 2);
}

/* The state in which a thread left its CPU at just this time, or FP_NONE. */
static gsize
find_switch (const FpStates *states, FpTime time)
{
  const gsize after = fp_times_find_after (states->times.data, states->times.len, time);

  return after > 0 && states->times.data[after - 1] == time
                 && !fp_state_is_on_cpu (states->changes.data[after - 1].state)
             ? after - 1
             : FP_NONE;
}

/* Running time goes to the nearest sample, and a wait to the one that its switch took. So the first
 * and the last of each type stay, among those that a switch took and among the others. */
static void
trim_samples (const FpBuilder *builder, FpSamples *samples, const FpStates *states)
{
  const gsize n = samples->times.len;
  const gsize from = find_outside (builder, samples->times.data, n);

  if (n - from < MIN_ITEMS)
    return;

  const gsize n_kinds = 2 * builder->capture->types.len;
  g_autofree gsize *ends = g_new0 (gsize, n_kinds);
  g_auto (FpThinning) thinning = fp_thinning_new (from, n);
  for (gsize i = from; i < n; i++)
    {
      gsize *end = &ends[2 * samples->rows.data[i].type
                         + (find_switch (states, samples->times.data[i]) != FP_NONE)];

      if (*end == 0)
        fp_thinning_keep (&thinning, i);
      *end = i + 1;
    }
  for (gsize kind = 0; kind < n_kinds; kind++)
    if (ends[kind] > 0)
      fp_thinning_keep (&thinning, ends[kind] - 1);
  fp_thinning_seal (&thinning);
  FP_COLUMN_THIN (samples->times, &thinning);
  FP_COLUMN_THIN (samples->rows, &thinning);
}

/* A thread with a system call anywhere has stacks, and so is in the range's flame graph. */
static void
keep_a_system_call (FpThinning *thinning, const FpStates *states)
{
  for (gsize i = thinning->from; i < states->changes.len; i++)
    if (states->changes.data[i].state == FP_STATE_SYSCALL
        && states->changes.data[i].detail != FP_NONE)
      {
        fp_thinning_keep (thinning, i);
        return;
      }
}

static void
keep_sampled_switches (FpThinning *thinning, const FpStates *states, const FpSamples *samples)
{
  const FpTime start = states->times.data[thinning->from];

  for (gsize i = samples->times.len; i-- > 0 && samples->times.data[i] >= start;)
    {
      const gsize index = find_switch (states, samples->times.data[i]);

      if (index != FP_NONE)
        fp_thinning_keep (thinning, index);
    }
}

static gboolean
has_wakeup (FpStateChange change)
{
  return fp_state_is_blocked (change.state) && change.detail != FP_NONE;
}

/* Those of the states that go, go too. */
static void
trim_wakeups (FpThread *thread, FpStates *states, const FpThinning *of_states)
{
  FpStateChange *changes = states->changes.data;
  gsize i = of_states->from;

  while (i < states->changes.len && !has_wakeup (changes[i]))
    i++;
  if (i == states->changes.len)
    return;

  FpWakeup *wakeups = thread->wakeups.data;
  thread->wakeups.len = changes[i].detail;
  for (; i < states->changes.len; i++)
    if (has_wakeup (changes[i]) && fp_thinning_keeps (of_states, i))
      {
        wakeups[thread->wakeups.len] = wakeups[changes[i].detail];
        changes[i].detail = thread->wakeups.len++;
      }
  FP_COLUMN_SHRINK (thread->wakeups);
}

FpThinning
fp_builder_trim_states (FpBuilder *builder, guint32 thread, FpStates *states)
{
  FpThread *data = thread != FP_NONE ? &builder->capture->threads.data[thread] : NULL;
  const gsize n = states->times.len;
  const gsize from = find_outside (builder, states->times.data, n);

  if (data != NULL && !builder->threads.data[thread].samples_unsorted)
    trim_samples (builder, &data->samples, states);
  if (n - from < FP_N_NEIGHBOURING_STATES + FP_N_NEIGHBOURING_STATES / 4)
    return (FpThinning){ 0 };

  const gsize nearest
      = states->times.data[from] < builder->kept.from ? n - FP_N_NEIGHBOURING_STATES : from;
  FpThinning thinning = fp_thinning_new (from, n);
  for (gsize i = 0; i < FP_N_NEIGHBOURING_STATES; i++)
    fp_thinning_keep (&thinning, nearest + i);
  fp_thinning_keep (&thinning, from);
  fp_thinning_keep (&thinning, n - 2);
  fp_thinning_keep (&thinning, n - 1);
  keep_a_system_call (&thinning, states);
  if (data != NULL)
    keep_sampled_switches (&thinning, states, &data->samples);
  fp_thinning_seal (&thinning);
  if (data != NULL)
    trim_wakeups (data, states, &thinning);
  FP_COLUMN_THIN (states->times, &thinning);
  FP_COLUMN_THIN (states->changes, &thinning);
  return thinning;
}
