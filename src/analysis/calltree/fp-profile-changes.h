/* Two flat profiles, paired by function name. */
#pragma once

#include "calltree/fp-change.h"
#include "calltree/fp-profile.h"

typedef struct
{
  FpProfile *profile;
  FpMetric *metric;
} FpProfileSide;

typedef struct
{
  const char *name;
  const char *binary;    /* the baseline's where only that ran it */
  FpFunctionId function; /* FP_NONE where only the baseline ran it */
  FpChange self;
  FpChange total;
  FpChange calls; /* never normalised */
} FpFunctionChange;

typedef struct
{
  GArray *rows; /* of FpFunctionChange */
  FpProfile *before;
  FpProfile *after;
  gboolean is_normalized;
} FpProfileChanges;

/* A row for each name of either side, the greatest change of self value first. Functions of one
 * name in several binaries are added up. */
FpProfileChanges *fp_profile_changes_new (const FpProfileSide *before,
                                          const FpProfileSide *after,
                                          gboolean normalize,
                                          GError **error);
FpProfileChanges *fp_profile_changes_ref (FpProfileChanges *changes);
void fp_profile_changes_unref (FpProfileChanges *changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpProfileChanges, fp_profile_changes_unref)
