/* What passes between Flamepath and a helper process, over the helper's standard input, which is a
 * socket. Each message is a header and `size` bytes. A helper answers requests in order. */
#pragma once

#include <glib.h>

typedef enum
{
  /* Requests. */
  FP_CTF_WIRE_DEFINE, /* names the folders of `trace`, as a GVariant "aay". It has no answer */
  FP_CTF_WIRE_LIST,   /* asks for STREAMS */
  FP_CTF_WIRE_READ,   /* asks for a BATCH, with an FpCtfWireRead */

  /* Answers. */
  FP_CTF_WIRE_STREAMS, /* for each port, a GVariant dictionary: "aa{sv}" */
  FP_CTF_WIRE_CLASS,   /* the stream's next event class. It precedes the answer that uses it */
  FP_CTF_WIRE_BATCH,   /* records, or nothing at the stream's end */
  FP_CTF_WIRE_FAILED,  /* the cause, in English: the receiver translates it */
} FpCtfWireType;

/* The event's name, then the path and FpCtfValueType of each field. */
#define FP_CTF_WIRE_CLASS_FORMAT "(^aya(ayu))"
#define FP_CTF_WIRE_CLASS_TYPE "(aya(ayu))"

typedef struct
{
  guint32 type;
  guint32 trace;
  guint32 port;
  guint32 size;
  guint32 n_input_bytes; /* of a BATCH: about how much of the stream it stands for */
} FpCtfWireHeader;

typedef struct
{
  guint32 batch; /* a helper that replaces a dead one skips to it */
  guint32 batch_words;
  guint32 with_all_fields;
} FpCtfWireRead;
