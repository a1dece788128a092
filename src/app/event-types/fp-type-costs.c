#include "app/event-types/fp-type-costs.h"

FpTypeCosts *
fp_type_costs_new (FpViewState *state)
{
  const FpTypeCosts costs
      = { fp_view_state_share_tree (state), fp_view_state_get_function (state) };

  return g_memdup2 (&costs, sizeof costs);
}

void
fp_type_costs_free (gpointer data)
{
  g_autofree FpTypeCosts *costs = data;

  fp_shared_tree_unref (costs->source);
  g_clear_pointer (&costs->profile, fp_profile_unref);
}

gpointer
fp_type_costs_complete (gpointer input, GCancellable *cancellable, GError **error)
{
  const FpTypeCosts *asked = input;
  FpProfile *profile = fp_shared_tree_make_profile (asked->source, cancellable, error);

  if (profile == NULL)
    return NULL;

  const guint32 row = fp_profile_find_row (profile, asked->function);
  const FpTypeCosts costs = {
    fp_shared_tree_ref (asked->source),
    asked->function,
    profile,
    .recording = fp_call_tree_get_recording (fp_profile_get_tree (profile)),
    .whole = fp_profile_get_sum (profile),
    .total = row != FP_NONE ? fp_profile_get_total (profile, row) : fp_profile_get_sum (profile),
    .self = row != FP_NONE ? fp_profile_get_self (profile, row) : NULL,
  };
  return g_memdup2 (&costs, sizeof costs);
}
