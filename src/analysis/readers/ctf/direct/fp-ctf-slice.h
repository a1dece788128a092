/* Decodes a part of a stream into a batch of records. Slices of one stream can be decoded at the
 * same time, since each packet gives the clock's value at its start. */
#pragma once

#include "readers/ctf/direct/fp-ctf-packets.h"

/* A stream, and how it is read. It does not change while slices are decoded. */
typedef struct
{
  const FpCtfTrace *trace;
  FpCtfStreamClass *stream_class;
  GArray *packets; /* of FpCtfPacket */
  gsize slice_bytes;
  gboolean with_all_fields;
  gboolean packs_calls;
} FpCtfSource;

/* Where to go on from. */
typedef struct
{
  guint packet;
  guint end_packet;
  guint64 position; /* in the packet, in bits; 0 before its header */
  guint64 clock;
  guint64 *registers; /* owned; NULL before a header */
} FpCtfPlace;

typedef struct
{
  FpCtfWords words;
  gsize n_input_bytes;
  guint n_damaged_packets;
  const FpCtfPacket *first_damaged;
  char *cause; /* of that one's damage */
} FpCtfSlice;

/* What one core reuses from slice to slice. A zeroed one is empty. */
typedef struct
{
  FpCtfWindow window;
  FpCtfWords unpacked;
} FpCtfWorkspace;

void fp_ctf_workspace_clear (FpCtfWorkspace *workspace);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpCtfWorkspace, fp_ctf_workspace_clear)

/* Decodes about `slice_bytes`, and advances `place`. A packet that proves damaged gives a loss in
 * place of the events that this slice had of it. */
void fp_ctf_slice_decode (FpCtfSlice *slice,
                          const FpCtfSource *source,
                          FpCtfPlace *place,
                          FpCtfWorkspace *workspace);

/* From its beginning to its end, both included. What is not known is unbounded. */
FpRange fp_ctf_source_get_packet_range (const FpCtfSource *source, guint packet);
