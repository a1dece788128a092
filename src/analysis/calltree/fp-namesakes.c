#include "calltree/fp-namesakes.h"

gboolean
fp_recording_has_own_baseline (const FpRecording *recording)
{
  return !recording->timed && fp_recording_find_type (recording, FP_TYPE_BASELINE) != FP_NONE
         && fp_recording_find_type (recording, FP_TYPE_SAMPLES) != FP_NONE;
}

const char *
fp_find_namesake_type (const char *name, gboolean is_own_baseline)
{
  if (!is_own_baseline)
    return name;
  return g_str_equal (name, FP_TYPE_SAMPLES) ? FP_TYPE_BASELINE : NULL;
}

GArray *
fp_find_namesake_threads (const FpRecording *baseline,
                          const FpRecording *recording,
                          const GArray *threads)
{
  if (threads == NULL)
    return NULL;

  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint8 *chosen = g_new0 (guint8, recording->threads.len + 1);
  for (guint i = 0; i < threads->len; i++)
    {
      const FpThreadId id = g_array_index (threads, FpThreadId, i);

      chosen[id] = TRUE;
      g_hash_table_add (names, (gpointer)recording->threads.data[id].name);
    }
  if (memchr (chosen, FALSE, recording->threads.len) == NULL)
    return NULL;

  /* With a size, so that its data is never the NULL that means all. */
  GArray *found = g_array_sized_new (FALSE, FALSE, sizeof (FpThreadId), 1);
  for (FpThreadId id = 0; id < baseline->threads.len; id++)
    if (baseline == recording ? chosen[id]
                              : g_hash_table_contains (names, baseline->threads.data[id].name))
      g_array_append_val (found, id);
  return found;
}

FpThreadId
fp_find_namesake_thread (const FpRecording *baseline,
                         const FpRecording *recording,
                         FpThreadId thread)
{
  const char *name = recording->threads.data[thread].name;
  FpThreadId found = FP_NONE;
  gsize n_wanted = 0;

  for (FpThreadId id = 0; id <= thread; id++)
    n_wanted += g_str_equal (recording->threads.data[id].name, name);
  for (FpThreadId id = 0; id < baseline->threads.len && n_wanted > 0; id++)
    if (g_str_equal (baseline->threads.data[id].name, name))
      {
        found = id;
        n_wanted--;
      }
  return found;
}

static const char *
get_file_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

const char *
fp_find_namesake_binary (const FpRecording *baseline, const char *binary)
{
  for (FpFunctionId id = 0; id < fp_functions_get_count (baseline->functions); id++)
    {
      const char *other = fp_functions_get (baseline->functions, id)->binary;

      if (g_str_equal (get_file_name (other), get_file_name (binary)))
        return other;
    }
  return NULL;
}

FpFunctionId
fp_find_namesake_function (const FpRecording *baseline, const FpFunction *function)
{
  FpFunctionId found = FP_NONE;

  for (FpFunctionId id = 0; id < fp_functions_get_count (baseline->functions); id++)
    {
      const FpFunction *other = fp_functions_get (baseline->functions, id);

      if (g_str_equal (other->name, function->name)
          && (found == FP_NONE
              || g_str_equal (get_file_name (other->binary), get_file_name (function->binary))))
        found = id;
    }
  return found;
}
