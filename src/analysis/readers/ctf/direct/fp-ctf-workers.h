/* Decodes slices on every core, the earliest first and only a little ahead of the merge. */
#pragma once

#include "readers/ctf/direct/fp-ctf-slice.h"

typedef struct FpCtfWorkers FpCtfWorkers;

/* The slices of one stream, in order. Set the first three fields, and zero the rest. */
typedef struct
{
  const FpCtfSource *source;
  guint next_packet; /* the first that no job has */
  guint end_packet;
  GQueue jobs;
  gpointer taken;
} FpCtfQueue;

FpCtfWorkers *fp_ctf_workers_new (void);

/* Waits for the slices being decoded. Clear the queues afterwards. */
void fp_ctf_workers_free (FpCtfWorkers *workers);
void fp_ctf_queue_clear (FpCtfQueue *queue);

/* The next slice, which lasts until the next call for this queue; or NULL at the end. The caller
 * decodes rather than waits. */
const FpCtfSlice *fp_ctf_workers_take (FpCtfWorkers *workers, FpCtfQueue *queue);
