/* What a critical path comes to: its sets, its largest contributors, who took its CPUs, and what
 * the trace leaves unexplained. Immutable and reference-counted. Every list is heaviest first. */
#pragma once

#include "critpath/fp-cpu-holders.h"
#include "critpath/fp-path-sets.h"

/* Some of the path's time, and where to look at it: its longest stretch. */
typedef struct
{
  gint64 time;
  FpThreadId thread;
  FpRange longest;
} FpPortion;

/* The time of one thread in one innermost function and one state. */
typedef struct
{
  FpPortion portion;
  FpFunctionId function; /* FP_NONE where the stack is empty */
  FpStackId stack;       /* in the longest stretch */
  FpState state;
  FpNameId interrupt; /* as in FpSpanCause */
} FpContributor;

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
  FpCriticalPath *path;
  FpPathSet sets[FP_N_SETS];
  FP_COLUMN (FpContributor) contributors;
  FP_COLUMN (FpPreemption) preemptions;
  FP_COLUMN (FpUnexplained) unexplained;
} FpPathSummary;

FpPathSummary *
fp_path_summary_new (FpCriticalPath *path, GCancellable *cancellable, GError **error);
FpPathSummary *fp_path_summary_ref (FpPathSummary *summary);
void fp_path_summary_unref (FpPathSummary *summary);

/* The frame of the contributor's longest stretch in a flame graph of the path, or the deepest one
 * on the way there that the tree has. */
FpNodeId fp_contributor_find_node (const FpContributor *contributor,
                                   const FpCallTree *tree,
                                   gboolean is_inverted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpPathSummary, fp_path_summary_unref)
