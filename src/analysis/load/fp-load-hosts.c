/* New recordings over captures that were already read. */
#include "load/fp-load.h"

static void
append_captures (GPtrArray *captures, const FpRecording *recording)
{
  for (gsize i = 0; i < recording->hosts.len; i++)
    g_ptr_array_add (captures, recording->hosts.data[i].capture);
}

FpRecording *
fp_load_clocks (const FpRecording *recording,
                const FpSyncOptions *options,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GPtrArray) captures = g_ptr_array_new ();

  append_captures (captures, recording);

  g_autoptr (FpSync) sync
      = fp_synchronize ((FpCapture **)captures->pdata, captures->len, options, cancellable, error);
  if (sync == NULL)
    return NULL;
  return fp_recording_new (&(FpRecordingParts){ .captures = (FpCapture **)captures->pdata,
                                                .n_captures = captures->len,
                                                .functions = recording->functions,
                                                .load_warnings = recording->load_warnings,
                                                .sync = sync });
}

static gboolean
share_a_host (const FpRecording *a, const FpRecording *b)
{
  for (gsize i = 0; i < a->hosts.len; i++)
    for (gsize j = 0; j < b->hosts.len; j++)
      {
        const FpCapture *left = a->hosts.data[i].capture;
        const FpCapture *right = b->hosts.data[j].capture;

        if (g_str_equal (left->host, right->host) && g_strcmp0 (left->boot_id, right->boot_id) == 0)
          return TRUE;
      }
  return FALSE;
}

FpRecording *
fp_load_more (const FpRecording *recording,
              const FpLoadOptions *options,
              guint n_read,
              FpProgress *progress,
              GCancellable *cancellable,
              GError **error)
{
  FpLoadOptions new_only = *options;

  /* A new host can move the start, and the clock, that the range is on. */
  if (fp_read_options_has_range (&options->read))
    return fp_load (options, progress, cancellable, error);
  new_only.paths += n_read;
  new_only.sync = (FpSyncOptions){ 0 };

  g_autoptr (FpRecording) added = fp_load (&new_only, progress, cancellable, error);
  if (added == NULL)
    return NULL;
  if (share_a_host (recording, added))
    return fp_load (options, progress, cancellable, error);

  g_autoptr (GPtrArray) captures = g_ptr_array_new ();
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();
  append_captures (captures, recording);
  append_captures (captures, added);
  g_ptr_array_extend (warnings, recording->load_warnings, NULL, NULL);
  g_ptr_array_extend (warnings, added->load_warnings, NULL, NULL);
  return fp_load_join ((FpRecordingParts){ .captures = (FpCapture **)captures->pdata,
                                           .n_captures = captures->len,
                                           .load_warnings = warnings },
                       options, cancellable, error);
}
