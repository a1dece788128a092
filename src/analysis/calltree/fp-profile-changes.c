#include "calltree/fp-profile-changes.h"

#include "calltree/fp-profile-private.h"

/* A side's costs, with a row for each change. */
typedef struct
{
  FpTally self;
  FpTally total;
} Sums;

static void
clear_sums (Sums *sums)
{
  fp_tally_clear (&sums->self);
  fp_tally_clear (&sums->total);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sums, clear_sums)

static const FpRecording *
get_recording (const FpProfileSide *side)
{
  return fp_call_tree_get_recording (fp_profile_get_tree (side->profile));
}

static const FpFunction *
get_function (const FpProfileSide *side, guint32 row)
{
  return fp_functions_get (get_recording (side)->functions,
                           fp_profile_get_function (side->profile, row));
}

/* Which change each function belongs to. */
typedef struct
{
  GHashTable *shared_names; /* those that one side gives to several functions */
  GHashTable *by_key;
} Places;

static void
find_shared_names (GHashTable *shared, const FpProfileSide *side)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 row = 0; row < fp_profile_get_n_rows (side->profile); row++)
    if (!g_hash_table_add (seen, (gpointer)get_function (side, row)->name))
      g_hash_table_add (shared, (gpointer)get_function (side, row)->name);
}

/* Namesakes stay apart: one can call the other, and then their totals do not add up. */
static char *
get_key (const Places *places, const FpFunction *function)
{
  if (!g_hash_table_contains (places->shared_names, function->name))
    return g_strdup (function->name);

  g_autofree char *binary = g_path_get_basename (function->binary);
  g_autofree char *file = g_path_get_basename (function->file);
  return g_strjoin ("\n", function->name, binary, file, NULL);
}

static void
add_names (GArray *changes, const Places *places, const FpProfileSide *side, gboolean is_after)
{
  for (guint32 row = 0; row < fp_profile_get_n_rows (side->profile); row++)
    {
      const FpFunctionChange change
          = { get_function (side, row)->name, get_function (side, row)->binary,
              is_after ? fp_profile_get_function (side->profile, row) : FP_NONE };
      g_autofree char *key = get_key (places, get_function (side, row));

      if (g_hash_table_contains (places->by_key, key))
        continue;
      g_hash_table_insert (places->by_key, g_steal_pointer (&key), GUINT_TO_POINTER (changes->len));
      g_array_append_val (changes, change);
    }
}

static gboolean
add_up (Sums *sums, const Places *places, const FpProfileSide *side, GError **error)
{
  fp_tally_init (&sums->self, get_recording (side));
  fp_tally_init (&sums->total, get_recording (side));
  for (guint i = 0; i < g_hash_table_size (places->by_key); i++)
    {
      fp_tally_add_row (&sums->self);
      fp_tally_add_row (&sums->total);
    }
  for (guint32 row = 0; row < fp_profile_get_n_rows (side->profile); row++)
    {
      g_autofree char *key = get_key (places, get_function (side, row));
      const guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places->by_key, key));

      fp_tally_add_costs (&sums->self, place, &side->profile->self, row);
      fp_tally_add_costs (&sums->total, place, &side->profile->total, row);
    }
  return fp_tally_check (&sums->self, error) && fp_tally_check (&sums->total, error);
}

static gint64
get_calls (const Sums *sums, guint32 calls_type, guint place)
{
  return calls_type != FP_NONE ? fp_costs_get (fp_tally_get_costs (&sums->self, place), calls_type)
                               : -1;
}

static double
get_size (const FpChange *change)
{
  return fmax (fabs (fp_change_get_amount (change)), -1);
}

static int
compare_changes (gconstpointer left, gconstpointer right)
{
  const FpFunctionChange *a = left;
  const FpFunctionChange *b = right;
  int order = FP_COMPARE (get_size (&b->self), get_size (&a->self));

  if (order == 0)
    order = FP_COMPARE (get_size (&b->total), get_size (&a->total));
  return order != 0 ? order : strcmp (a->name, b->name);
}

FpProfileChanges *
fp_profile_changes_new (const FpProfileSide *before,
                        const FpProfileSide *after,
                        gboolean normalize,
                        GError **error)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (FpFunctionChange));
  g_autoptr (GHashTable) shared_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const Places places = { shared_names, by_key };
  const guint32 old_calls = fp_recording_find_type (get_recording (before), FP_TYPE_CALLS);
  const guint32 new_calls = fp_recording_find_type (get_recording (after), FP_TYPE_CALLS);
  FpYardstick yardstick = { before->metric, after->metric, 1 };
  g_auto (Sums) old = { 0 };
  g_auto (Sums) new = { 0 };

  find_shared_names (shared_names, after);
  find_shared_names (shared_names, before);
  add_names (changes, &places, after, TRUE);
  add_names (changes, &places, before, FALSE);
  if (!add_up (&old, &places, before, error) || !add_up (&new, &places, after, error))
    return NULL;
  if (normalize)
    fp_yardstick_normalize (&yardstick, fp_profile_get_sum (before->profile),
                            fp_profile_get_sum (after->profile));
  for (guint i = 0; i < changes->len; i++)
    {
      FpFunctionChange *change = &g_array_index (changes, FpFunctionChange, i);

      change->self = fp_yardstick_measure (&yardstick, fp_tally_get_costs (&old.self, i),
                                           fp_tally_get_costs (&new.self, i));
      change->total = fp_yardstick_measure (&yardstick, fp_tally_get_costs (&old.total, i),
                                            fp_tally_get_costs (&new.total, i));
      change->calls
          = fp_change_of_counts (get_calls (&old, old_calls, i), get_calls (&new, new_calls, i));
      change->self.presence = change->total.presence = change->calls.presence
          = fp_yardstick_find_presence (&yardstick, fp_tally_get_costs (&old.total, i),
                                        old.total.n_types, fp_tally_get_costs (&new.total, i),
                                        new.total.n_types);
    }
  g_array_sort (changes, compare_changes);

  FpProfileChanges result = { g_steal_pointer (&changes), fp_profile_ref (before->profile),
                              fp_profile_ref (after->profile), normalize };
  return g_atomic_rc_box_dup (sizeof result, &result);
}

static void
clear_changes (gpointer data)
{
  FpProfileChanges *changes = data;

  g_array_unref (changes->rows);
  fp_profile_unref (changes->before);
  fp_profile_unref (changes->after);
}

FpProfileChanges *
fp_profile_changes_ref (FpProfileChanges *changes)
{
  return g_atomic_rc_box_acquire (changes);
}

void
fp_profile_changes_unref (FpProfileChanges *changes)
{
  g_atomic_rc_box_release_full (changes, clear_changes);
}
