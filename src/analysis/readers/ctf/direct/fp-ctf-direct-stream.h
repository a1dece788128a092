/* One stream of the direct decoder, as the merge sees it. */
#pragma once

#include "readers/ctf/direct/fp-ctf-workers.h"
#include "readers/ctf/fp-ctf-stream.h"
#include "readers/fp-read-context.h"

typedef struct
{
  FpCtfStream stream;
  FpCtfSource source;
  FpCtfQueue queue;
  FpCtfWorkers *workers;
  const FpReadContext *context;
  gsize n_bytes;
  guint n_damaged_packets;
  char *first_damage;
} FpCtfDirectStream;

/* Takes the packets of `files`, which are all of one stream. Set `workers`, `context` and the
 * source's `slice_bytes` before reading. */
FpCtfDirectStream *fp_ctf_direct_stream_new (FpCtfFile *const *files, guint n_files);
void fp_ctf_direct_stream_free (FpCtfDirectStream *direct);
