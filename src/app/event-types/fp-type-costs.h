/* The cost vectors that the list of event types shows: of the selected function, in the chosen
 * threads and range. They do not depend on any formula. */
#pragma once

#include "app/state/fp-view-state.h"
#include "calltree/fp-profile.h"

typedef struct
{
  FpSharedTree *source;
  FpFunctionId function;

  FpProfile *profile;
  const FpRecording *recording;
  const gint64 *whole;
  const gint64 *total; /* `whole` unless the function ran there */
  const gint64 *self;  /* NULL unless it did */
} FpTypeCosts;

/* The input of a job. */
FpTypeCosts *fp_type_costs_new (FpViewState *state);
void fp_type_costs_free (gpointer costs);

/* An FpJobFuncs.run that gives a copy with the vectors. */
gpointer fp_type_costs_complete (gpointer input, GCancellable *cancellable, GError **error);
