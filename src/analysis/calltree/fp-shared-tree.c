#include "calltree/fp-shared-tree.h"

#include "calltree/fp-reshape.h"

struct FpSharedTree
{
  FpRecording *recording;
  FpTreeQuery query; /* owns its threads */

  /* Only the thread that set `is_busy` changes the results, which are NULL until they are made. */
  GMutex lock; /* for the rest, and never held during work */
  GCond may_go_on;
  gboolean is_busy;
  FpGrouping grouping; /* of `grouped` */
  FpCallTree *grouped;
  FpCallTree *ungrouped;
  FpProfile *profile; /* atomic instead */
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
  g_mutex_init (&shared->lock);
  g_cond_init (&shared->may_go_on);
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
  g_cond_clear (&shared->may_go_on);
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

static void
wake_waiters (GCancellable *cancellable, FpSharedTree *shared)
{
  g_mutex_lock (&shared->lock);
  g_cond_broadcast (&shared->may_go_on);
  g_mutex_unlock (&shared->lock);
}

/* Waits until no other thread works. Fails if it is cancelled first. */
static gboolean
begin_work (FpSharedTree *shared, GCancellable *cancellable, GError **error)
{
  const gulong handler
      = cancellable != NULL
            ? g_cancellable_connect (cancellable, G_CALLBACK (wake_waiters), shared, NULL)
            : 0;

  g_mutex_lock (&shared->lock);
  while (shared->is_busy && !g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&shared->may_go_on, &shared->lock);

  const gboolean has_begun = !shared->is_busy;
  shared->is_busy = TRUE;
  g_mutex_unlock (&shared->lock);
  g_cancellable_disconnect (cancellable, handler);
  if (!has_begun)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return has_begun;
}

static void
end_work (FpSharedTree *shared)
{
  g_mutex_lock (&shared->lock);
  shared->is_busy = FALSE;
  g_cond_broadcast (&shared->may_go_on);
  g_mutex_unlock (&shared->lock);
}

/* A new reference, or NULL if that tree has not been made. */
static FpCallTree *
find_tree (FpSharedTree *shared, FpGrouping grouping)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared->lock);

  if (grouping == FP_GROUP_NONE)
    return shared->ungrouped != NULL ? fp_call_tree_ref (shared->ungrouped) : NULL;
  return shared->grouped != NULL && grouping == shared->grouping
             ? fp_call_tree_ref (shared->grouped)
             : NULL;
}

/* `tree` may be NULL. */
static void
keep_tree (FpSharedTree *shared, FpGrouping grouping, FpCallTree *tree)
{
  FpCallTree **place = grouping == FP_GROUP_NONE ? &shared->ungrouped : &shared->grouped;
  FpCallTree *replaced = *place;

  g_mutex_lock (&shared->lock);
  *place = tree != NULL ? fp_call_tree_ref (tree) : NULL;
  if (grouping != FP_GROUP_NONE)
    shared->grouping = grouping;
  g_mutex_unlock (&shared->lock);
  g_clear_pointer (&replaced, fp_call_tree_unref);
}

/* Between begin_work() and end_work(). Returns a new reference. */
static FpCallTree *
make_tree (FpSharedTree *shared, FpGrouping grouping, GCancellable *cancellable, GError **error)
{
  FpCallTree *tree = find_tree (shared, grouping);

  if (tree != NULL)
    return tree;
  /* The tree of another grouping goes first, since two may not fit. */
  keep_tree (shared, grouping, NULL);
  if (grouping == FP_GROUP_NONE && shared->grouped != NULL)
    tree = fp_call_tree_reshape (shared->grouped, &(FpReshape){ .ungroup = TRUE }, cancellable,
                                 error);
  else
    tree = aggregate (shared, grouping, FALSE, cancellable, error);
  keep_tree (shared, grouping, tree);
  return tree;
}

FpCallTree *
fp_shared_tree_make (FpSharedTree *shared,
                     FpGrouping grouping,
                     gboolean costs_only,
                     GCancellable *cancellable,
                     GError **error)
{
  FpCallTree *tree = find_tree (shared, grouping);

  if (tree != NULL)
    return tree;
  if (costs_only)
    return aggregate (shared, grouping, TRUE, cancellable, error);
  if (!begin_work (shared, cancellable, error))
    return NULL;
  tree = make_tree (shared, grouping, cancellable, error);
  end_work (shared);
  return tree;
}

FpProfile *
fp_shared_tree_make_profile (FpSharedTree *shared, GCancellable *cancellable, GError **error)
{
  FpProfile *profile = g_atomic_pointer_get (&shared->profile);

  if (profile != NULL)
    return fp_profile_ref (profile);
  if (!begin_work (shared, cancellable, error))
    return NULL;

  g_autoptr (FpCallTree) tree = make_tree (shared, FP_GROUP_NONE, cancellable, error);
  profile = shared->profile;
  if (profile == NULL && tree != NULL)
    profile = fp_profile_new_for_tree (tree, &shared->query, cancellable, error);
  g_atomic_pointer_set (&shared->profile, profile);
  end_work (shared);
  return profile != NULL ? fp_profile_ref (profile) : NULL;
}
