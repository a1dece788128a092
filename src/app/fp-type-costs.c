#include "app/fp-type-costs.h"

static FpTypeCosts *
copy_costs (const FpTypeCosts *costs)
{
  fp_recording_ref (costs->recording);
  g_array_ref (costs->threads);
  if (costs->profile != NULL)
    fp_profile_ref (costs->profile);
  return g_memdup2 (costs, sizeof *costs);
}

FpTypeCosts *
fp_type_costs_new (FpViewState *state, const FpTypeCosts *earlier)
{
  FpTypeCosts costs = { fp_view_state_get_recording (state), fp_view_state_get_threads (state),
                        fp_view_state_get_query (state), fp_view_state_get_function (state) };

  if (earlier != NULL && earlier->recording == costs.recording && earlier->threads == costs.threads
      && earlier->query.range.from == costs.query.range.from
      && earlier->query.range.to == costs.query.range.to)
    costs.profile = earlier->profile;
  return copy_costs (&costs);
}

void
fp_type_costs_free (gpointer data)
{
  FpTypeCosts *costs = data;

  fp_recording_unref (costs->recording);
  g_array_unref (costs->threads);
  g_clear_pointer (&costs->profile, fp_profile_unref);
  g_free (costs);
}

gpointer
fp_type_costs_complete (gpointer input, GCancellable *cancellable, GError **error)
{
  FpTypeCosts *costs = input;

  if (costs->profile == NULL)
    costs->profile = fp_profile_new_for_query (costs->recording, &costs->query, cancellable, error);
  if (costs->profile == NULL)
    return NULL;
  costs->whole = costs->total = fp_profile_get_sum (costs->profile);
  for (guint32 row = 0; row < fp_profile_get_n_rows (costs->profile); row++)
    if (fp_profile_get_function (costs->profile, row) == costs->function)
      {
        costs->total = fp_profile_get_total (costs->profile, row);
        costs->self = fp_profile_get_self (costs->profile, row);
      }
  return copy_costs (costs);
}
