/* The call tree and the profile of one choice of range and threads. The first thread that wants one
 * makes it, and the others get the same one. */
#pragma once

#include "calltree/fp-profile.h"

typedef struct FpSharedTree FpSharedTree;

/* Copies the query, which has no spans. Its grouping is not used. */
FpSharedTree *fp_shared_tree_new (FpRecording *recording, const FpTreeQuery *query);
FpSharedTree *fp_shared_tree_ref (FpSharedTree *shared);
void fp_shared_tree_unref (FpSharedTree *shared);

FpRecording *fp_shared_tree_get_recording (const FpSharedTree *shared);

/* These block until they are done or cancelled, and return a new reference. After a failure or a
 * cancellation, the next caller tries again. A tree of costs only is wanted at once, so it waits
 * for nobody and is not kept; if the full tree is ready, that is given instead. */
FpCallTree *fp_shared_tree_make (FpSharedTree *shared,
                                 FpGrouping grouping,
                                 gboolean costs_only,
                                 GCancellable *cancellable,
                                 GError **error);
FpProfile *
fp_shared_tree_make_profile (FpSharedTree *shared, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpSharedTree, fp_shared_tree_unref)
