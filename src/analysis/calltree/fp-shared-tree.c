#include "calltree/fp-shared-tree.h"

#include "calltree/fp-reshape.h"

struct FpSharedTree
{
  FpRecording *recording;
  FpTreeQuery query; /* owns its threads */

  GMutex lock;         /* for the rest. Each result is NULL until it is made */
  FpGrouping grouping; /* of `grouped` */
  FpCallTree *grouped;
  FpCallTree *ungrouped;
  FpProfile *profile;
};

FpSharedTree *
fp_shared_tree_new (FpRecording *recording, const FpTreeQuery *query)
{
  FpSharedTree *shared = g_atomic_rc_box_new0 (FpSharedTree);
  const gsize size = query->n_threads * sizeof *query->threads;

  shared->recording = fp_recording_ref (recording);
  shared->query = *query;
  /* The spare byte keeps an empty list from being the NULL that means all threads. */
  if (query->threads != NULL)
    shared->query.threads = memcpy (g_malloc (size + 1), query->threads, size);
  shared->grouping = query->grouping;
  g_mutex_init (&shared->lock);
  return shared;
}

FpSharedTree *
fp_shared_tree_ref (FpSharedTree *shared)
{
  return g_atomic_rc_box_acquire (shared);
}

static void
clear (gpointer data)
{
  FpSharedTree *shared = data;

  g_clear_pointer (&shared->profile, fp_profile_unref);
  g_clear_pointer (&shared->ungrouped, fp_call_tree_unref);
  g_clear_pointer (&shared->grouped, fp_call_tree_unref);
  g_mutex_clear (&shared->lock);
  g_free ((gpointer)shared->query.threads);
  fp_recording_unref (shared->recording);
}

void
fp_shared_tree_unref (FpSharedTree *shared)
{
  g_atomic_rc_box_release_full (shared, clear);
}

FpRecording *
fp_shared_tree_get_recording (const FpSharedTree *shared)
{
  return shared->recording;
}

static FpCallTree *
aggregate (const FpSharedTree *shared,
           FpGrouping grouping,
           gboolean costs_only,
           GCancellable *cancellable,
           GError **error)
{
  FpTreeQuery query = shared->query;

  query.grouping = grouping;
  query.costs_only = costs_only;
  return fp_aggregate (shared->recording, &query, cancellable, error);
}

/* Under the lock. The result is borrowed. */
static FpCallTree *
get_tree (FpSharedTree *shared, FpGrouping grouping, GCancellable *cancellable, GError **error)
{
  if (grouping == FP_GROUP_NONE)
    {
      if (shared->ungrouped == NULL)
        shared->ungrouped
            = shared->grouped != NULL ? fp_call_tree_reshape (
                  shared->grouped, &(FpReshape){ .ungroup = TRUE }, cancellable, error)
                                      : aggregate (shared, grouping, FALSE, cancellable, error);
      return shared->ungrouped;
    }
  if (grouping != shared->grouping)
    g_clear_pointer (&shared->grouped, fp_call_tree_unref);
  shared->grouping = grouping;
  if (shared->grouped == NULL)
    shared->grouped = aggregate (shared, grouping, FALSE, cancellable, error);
  return shared->grouped;
}

FpCallTree *
fp_shared_tree_make (FpSharedTree *shared,
                     FpGrouping grouping,
                     gboolean costs_only,
                     GCancellable *cancellable,
                     GError **error)
{
  if (costs_only)
    return aggregate (shared, grouping, TRUE, cancellable, error);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared->lock);
  FpCallTree *tree = get_tree (shared, grouping, cancellable, error);
  return tree != NULL ? fp_call_tree_ref (tree) : NULL;
}

FpProfile *
fp_shared_tree_make_profile (FpSharedTree *shared, GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared->lock);

  if (shared->ungrouped == NULL
      && (get_tree (shared, shared->grouping, cancellable, error) == NULL
          || get_tree (shared, FP_GROUP_NONE, cancellable, error) == NULL))
    return NULL;
  if (shared->profile == NULL)
    shared->profile
        = fp_profile_new_for_tree (shared->ungrouped, &shared->query, cancellable, error);
  return shared->profile != NULL ? fp_profile_ref (shared->profile) : NULL;
}
