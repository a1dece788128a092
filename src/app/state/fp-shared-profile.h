/* The profile of one choice of range and threads. The first worker that wants it makes it, and the
 * others get the same one. */
#pragma once

#include "calltree/fp-profile.h"

typedef struct FpSharedProfile FpSharedProfile;

/* `threads` is the array that the query points into. */
FpSharedProfile *
fp_shared_profile_new (FpRecording *recording, GArray *threads, const FpTreeQuery *query);
FpSharedProfile *fp_shared_profile_ref (FpSharedProfile *shared);
void fp_shared_profile_unref (FpSharedProfile *shared);

/* A new reference. It blocks. After a failure or a cancellation, the next caller tries again. */
FpProfile *
fp_shared_profile_make (FpSharedProfile *shared, GCancellable *cancellable, GError **error);
