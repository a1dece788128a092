#include "app/state/fp-shared-profile.h"

struct FpSharedProfile
{
  FpRecording *recording;
  GArray *threads;
  FpTreeQuery query;
  GMutex lock;
  FpProfile *profile; /* NULL until it is made */
};

FpSharedProfile *
fp_shared_profile_new (FpRecording *recording, GArray *threads, const FpTreeQuery *query)
{
  FpSharedProfile *shared = g_atomic_rc_box_new0 (FpSharedProfile);

  shared->recording = fp_recording_ref (recording);
  shared->threads = g_array_ref (threads);
  shared->query = *query;
  g_mutex_init (&shared->lock);
  return shared;
}

FpSharedProfile *
fp_shared_profile_ref (FpSharedProfile *shared)
{
  return g_atomic_rc_box_acquire (shared);
}

static void
clear (gpointer data)
{
  FpSharedProfile *shared = data;

  fp_recording_unref (shared->recording);
  g_array_unref (shared->threads);
  g_mutex_clear (&shared->lock);
  g_clear_pointer (&shared->profile, fp_profile_unref);
}

void
fp_shared_profile_unref (FpSharedProfile *shared)
{
  g_atomic_rc_box_release_full (shared, clear);
}

FpProfile *
fp_shared_profile_make (FpSharedProfile *shared, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared->lock);

  if (shared->profile == NULL)
    shared->profile
        = fp_profile_new_for_query (shared->recording, &shared->query, cancellable, error);
  return shared->profile != NULL ? fp_profile_ref (shared->profile) : NULL;
}
