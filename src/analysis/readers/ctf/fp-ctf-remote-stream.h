/* A stream that a helper process decodes, a bounded number of batches ahead of the merge. */
#pragma once

#include "base/fp-progress.h"
#include "readers/ctf/fp-ctf-pool.h"
#include "readers/ctf/fp-ctf-stream.h"

typedef struct
{
  FpCtfStream stream;

  /* Set these before starting it. */
  FpCtfPool *pool;
  guint helper;
  guint trace;
  guint port;
  gboolean with_all_fields;
  FpProgress *progress;
  gsize n_bytes_left; /* its share of the progress */

  guint batch_words;
  guint max_ahead;
  guint n_requested;
  guint n_taken;
  GQueue batches;
  void *current_words;
  gboolean has_ended;
} FpCtfRemoteStream;

/* `description` is the helper's. `path` is the stream's file, if the helper saw another name. */
FpCtfRemoteStream *fp_ctf_remote_stream_new (GVariant *description, const char *path);
void fp_ctf_remote_stream_free (FpCtfRemoteStream *remote);

/* Asks for the first batch. It will hold about `budget` bytes of records at most. */
void fp_ctf_remote_stream_start (FpCtfRemoteStream *remote, gsize budget);
