/* What a critical path comes to: its sets, its largest contributors, who took its CPUs, what
 * the trace leaves unexplained and what was guessed. Immutable and reference-counted. Every list is
 * heaviest first. */
#pragma once

#include "critpath/fp-contributors.h"
#include "critpath/fp-cpu-holders.h"
#include "critpath/fp-path-sets.h"

/* The time for which one thread waited for a CPU. */
typedef struct
{
  FpPortion portion;
  FpCpuHolders holders;
} FpPreemption;

typedef struct
{
  FpPortion portion;
  FpGap gap;
} FpUnexplained;

typedef struct
{
  FpPortion portion;
  FpGuess guess;
} FpGuessed;

typedef struct
{
  FpCriticalPath *path;
  FpPathSet sets[FP_N_SETS];
  FpContributors contributors;
  FpContributor lead; /* from fp_contributors_sum_lead() */
  FP_COLUMN (FpPreemption) preemptions;
  FP_COLUMN (FpUnexplained) unexplained;
  FP_COLUMN (FpGuessed) guessed;
} FpPathSummary;

FpPathSummary *
fp_path_summary_new (FpCriticalPath *path, GCancellable *cancellable, GError **error);
FpPathSummary *fp_path_summary_ref (FpPathSummary *summary);
void fp_path_summary_unref (FpPathSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPathSummary, fp_path_summary_unref)
