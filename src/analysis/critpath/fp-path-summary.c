#include "critpath/fp-path-summary.h"

#include "calltree/fp-call-tree-private.h"
#include "critpath/fp-contributor-groups.h"

static void
add_stretch (FpPortion *portion, FpThreadId thread, FpRange range)
{
  fp_portion_add (portion, &(FpPortion){ range.to - range.from, thread, range });
}

static void
find_preemptions (FpPathSummary *summary, GCancellable *cancellable)
{
  const FpCriticalPath *path = summary->path;
  g_auto (FpIndex) index = { 0 };

  for (gsize i = 0; i < path->spans.len && !fp_poll_cancelled (i, cancellable, NULL); i++)
    {
      const FpSpan *span = &path->spans.data[i];

      if (span->state != FP_STATE_PREEMPTED)
        continue;

      guint32 found = fp_index_lookup (&index, span->thread, 0);
      if (found == FP_NONE)
        {
          found = summary->preemptions.len;
          fp_index_insert (&index, span->thread, 0, found);
          FP_COLUMN_APPEND (summary->preemptions, (FpPreemption){ 0 });
        }
      add_stretch (&summary->preemptions.data[found].portion, span->thread, span->range);
      fp_cpu_holders_add (&summary->preemptions.data[found].holders, path, i);
    }
  for (gsize i = 0; i < summary->preemptions.len; i++)
    fp_cpu_holders_sort (&summary->preemptions.data[i].holders);
  fp_portions_sort (summary->preemptions.data, summary->preemptions.len, sizeof (FpPreemption));
}

static void
find_unexplained (FpPathSummary *summary)
{
  const FpCriticalPath *path = summary->path;
  FpPortion portions[FP_N_GAPS] = { 0 };

  for (gsize i = 0; i < path->spans.len; i++)
    add_stretch (&portions[path->causes.data[i].gap], path->spans.data[i].thread,
                 path->spans.data[i].range);
  for (int gap = FP_GAP_NONE + 1; gap < FP_N_GAPS; gap++)
    if (portions[gap].time > 0)
      FP_COLUMN_APPEND (summary->unexplained, (FpUnexplained){ portions[gap], gap });
  fp_portions_sort (summary->unexplained.data, summary->unexplained.len, sizeof (FpUnexplained));
}

static void
find_guessed (FpPathSummary *summary)
{
  const FpCriticalPath *path = summary->path;
  FpPortion portions[FP_N_GUESSES] = { 0 };

  for (gsize i = 0; i < path->spans.len; i++)
    add_stretch (&portions[path->causes.data[i].guess], path->spans.data[i].thread,
                 path->spans.data[i].range);
  for (int guess = FP_GUESS_NONE + 1; guess < FP_N_GUESSES; guess++)
    if (portions[guess].time > 0)
      FP_COLUMN_APPEND (summary->guessed, (FpGuessed){ portions[guess], guess });
  fp_portions_sort (summary->guessed.data, summary->guessed.len, sizeof (FpGuessed));
}

FpPathSummary *
fp_path_summary_new (FpCriticalPath *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (FpPathSummary) summary = g_atomic_rc_box_new0 (FpPathSummary);

  summary->path = fp_critical_path_ref (path);
  fp_path_sets_init (summary->sets, path);
  summary->contributors = fp_contributors_find (path, cancellable);
  if (summary->contributors.len > 0)
    summary->lead = fp_contributors_sum_lead (&summary->contributors, path);
  find_preemptions (summary, cancellable);
  find_unexplained (summary);
  find_guessed (summary);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&summary);
}

FpPathSummary *
fp_path_summary_ref (FpPathSummary *summary)
{
  return g_atomic_rc_box_acquire (summary);
}

static void
clear_summary (gpointer data)
{
  FpPathSummary *summary = data;

  for (int kind = 0; kind < FP_N_SETS; kind++)
    fp_path_set_clear (&summary->sets[kind]);
  for (gsize i = 0; i < summary->preemptions.len; i++)
    fp_cpu_holders_clear (&summary->preemptions.data[i].holders);
  FP_COLUMN_CLEAR (summary->contributors);
  FP_COLUMN_CLEAR (summary->preemptions);
  FP_COLUMN_CLEAR (summary->unexplained);
  FP_COLUMN_CLEAR (summary->guessed);
  fp_critical_path_unref (summary->path);
}

void
fp_path_summary_unref (FpPathSummary *summary)
{
  g_atomic_rc_box_release_full (summary, clear_summary);
}
