/* Finds the whole packets in a stream's file, from their headers alone. */
#pragma once

#include "readers/ctf/direct/fp-ctf-trace.h"

/* Bytes of a file. It is read rather than mapped, so that one that shrinks does no harm. A zeroed
 * one is closed. */
typedef struct
{
  const char *path;
  int fd;
  FP_COLUMN (guint8) bytes; /* followed by FP_CTF_SLACK more */
} FpCtfWindow;

/* Gives fewer bytes at the end of the file. */
gboolean fp_ctf_window_read (
    FpCtfWindow *window, const char *path, guint64 offset, gsize size, GError **error);
void fp_ctf_window_close (FpCtfWindow *window);
void fp_ctf_window_clear (FpCtfWindow *window);

typedef struct
{
  const char *path;
  guint64 offset;
  guint64 content_bits;
  guint64 begin; /* in cycles */
  guint64 end;
  guint64 n_discarded;
  guint64 sequence;
  guint32 cpu; /* or FP_NONE */
  guint32 header_bits : 31;
  guint32 follows_damage : 1;
} FpCtfPacket;

typedef struct
{
  const FpCtfTrace *trace;
  const char *path;

  FpCtfStreamClass *stream_class; /* NULL if it has no packet */
  guint64 stream_id;
  GArray *packets;       /* of FpCtfPacket */
  gboolean is_cut_short; /* no whole packet follows its last damage */
  char *problem;         /* a translated sentence, or NULL */
} FpCtfFile;

/* Fills all but `trace` and `path`. */
void fp_ctf_file_scan (FpCtfFile *file, GCancellable *cancellable);
void fp_ctf_file_clear (FpCtfFile *file);

static inline guint64
fp_ctf_packet_get_size (const FpCtfPacket *packet)
{
  return (packet->content_bits + 7) / 8;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpCtfWindow, fp_ctf_window_clear)
