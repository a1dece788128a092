/* The flat profile: one row for each function. Immutable. Where threads have call graphs, it reads
 * those, and is exact even though their flame graph is not. */
#pragma once

#include "calltree/fp-aggregate.h"

typedef struct FpProfile FpProfile;

/* Of the tree alone. */
FpProfile *fp_profile_new (const FpCallTree *tree, GCancellable *cancellable, GError **error);

/* `tree` is that of the query, with no grouping. */
FpProfile *fp_profile_new_for_tree (const FpCallTree *tree,
                                    const FpTreeQuery *query,
                                    GCancellable *cancellable,
                                    GError **error);
FpProfile *fp_profile_new_for_query (FpRecording *recording,
                                     const FpTreeQuery *query,
                                     GCancellable *cancellable,
                                     GError **error);
FpProfile *fp_profile_ref (FpProfile *profile);
void fp_profile_unref (FpProfile *profile);

FpCallTree *fp_profile_get_tree (const FpProfile *profile);
guint32 fp_profile_get_n_rows (const FpProfile *profile);
FpFunctionId fp_profile_get_function (const FpProfile *profile, guint32 row);

/* FP_NONE if the function has no row. */
guint32 fp_profile_find_row (const FpProfile *profile, FpFunctionId function);

/* Cost vectors. A total counts recursion once; the sum is that of the whole tree. */
const gint64 *fp_profile_get_self (const FpProfile *profile, guint32 row);
const gint64 *fp_profile_get_total (const FpProfile *profile, guint32 row);
const gint64 *fp_profile_get_sum (const FpProfile *profile);

/* -1 where the input does not count calls. */
gint64 fp_profile_get_calls (const FpProfile *profile, guint32 row);

/* NULL where no call has that time. */
const FpStatistic *
fp_profile_get_statistic (const FpProfile *profile, guint32 row, FpCallTime time);

/* A cycle is two or more functions of a call graph that all reach each other. A member's total is
 * its self cost and its calls out of the cycle, unless the graph tells its outermost calls apart.
 * Cycles are numbered from 0, costliest first; a row that is in none gives FP_NONE. */
guint32 fp_profile_get_cycle (const FpProfile *profile, guint32 row);

/* A profile whose rows are the cycles, in order, with the calls from outside; NULL if there is
 * none. */
FpProfile *fp_profile_get_cycles (const FpProfile *profile);

/* A profile whose row n sums the functions that have n in `group_by_function`. A call graph cannot
 * give such totals, which are then unknown. */
FpProfile *fp_profile_group (const FpProfile *profile,
                             const guint32 *group_by_function,
                             guint32 n_groups,
                             GCancellable *cancellable,
                             GError **error);

typedef enum
{
  FP_CALLERS,
  FP_CALLEES
} FpCallSide;

/* A profile with a row for each direct caller or callee. Its total and its calls are those of the
 * calls between the two, and its sum is the function's total. */
FpProfile *fp_profile_find_neighbors (const FpProfile *profile,
                                      FpFunctionId function,
                                      FpCallSide direction,
                                      GCancellable *cancellable,
                                      GError **error);

typedef struct
{
  const char *file; /* or "" */
  guint32 line;     /* or 0 */
  gint64 *self;     /* cost vectors: of the line alone, and with the calls that it makes */
  gint64 *total;
} FpLineCost;

/* Of FpLineCost, by file and line. Empty where the input has no lines. */
GArray *fp_profile_list_lines (const FpProfile *profile, FpFunctionId function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpProfile, fp_profile_unref)
