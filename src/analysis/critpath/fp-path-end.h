/* Where the walk for a range begins. */
#pragma once

#include "critpath/fp-contact.h"

typedef struct
{
  FpTime time; /* the end of the range, or of a wait that goes on past it */
  /* The wait there is mostly outside the range, so its waker explains nothing before it. */
  gboolean is_wait_only;
} FpPathEnd;

/* A range may end while the thread still waits for what it asked for within it or before. The walk
 * then begins at the answer, so that a part of a slow request blames whom the whole request does.
 */
FpPathEnd fp_path_end_find (FpContactSearch *search, FpThreadId thread, FpRange range);
