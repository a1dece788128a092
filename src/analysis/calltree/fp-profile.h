/* The flat profile of a call tree: one row for each function in it. Immutable. */
#pragma once

#include "calltree/fp-call-tree.h"

typedef struct FpProfile FpProfile;

FpProfile *fp_profile_new (const FpCallTree *tree, GCancellable *cancellable, GError **error);
FpProfile *fp_profile_ref (FpProfile *profile);
void fp_profile_unref (FpProfile *profile);

guint32 fp_profile_get_n_rows (const FpProfile *profile);
FpFunctionId fp_profile_get_function (const FpProfile *profile, guint32 row);

/* Cost vectors. A total counts recursion once; the sum is that of the whole tree. */
const gint64 *fp_profile_get_self (const FpProfile *profile, guint32 row);
const gint64 *fp_profile_get_total (const FpProfile *profile, guint32 row);
const gint64 *fp_profile_get_sum (const FpProfile *profile);

/* -1 where the input does not count calls. */
gint64 fp_profile_get_calls (const FpProfile *profile, guint32 row);

/* NULL where no call has that time. */
const FpStatistic *
fp_profile_get_statistic (const FpProfile *profile, guint32 row, FpCallTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpProfile, fp_profile_unref)
