/* The threads of a capture that have had each id, since Linux reuses them. */
#pragma once

#include "base/fp-index.h"
#include "model/fp-capture.h"

typedef struct
{
  FpIndex latest;   /* (id, 0) -> the last thread that had it */
  guint32 *earlier; /* for each thread, the one that had its id before, or FP_NONE */
} FpTidIndex;

/* With `by_vtid`, a thread in a container is under the id that it calls itself. */
void fp_tid_index_init (FpTidIndex *index, const FpCapture *capture, gboolean by_vtid);
void fp_tid_index_clear (FpTidIndex *index);
