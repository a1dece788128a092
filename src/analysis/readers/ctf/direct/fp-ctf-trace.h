/* A schema made ready for decoding. Headers are compiled at once, and each event class when it is
 * first met, on whichever thread meets it. */
#pragma once

#include "readers/ctf/direct/fp-ctf-cursor.h"

/* Most events have a header of fixed size with just a class and a time. Where the header's plan
 * has such a way through it, this is that way as one run. */
typedef struct
{
  guint64 alignment_mask;
  guint64 n_bits; /* 0 if there is none */
  FpCtfLoad id;
  FpCtfLoad time;
  guint64 n_ids; /* it applies to those below this */
} FpCtfShortHeader;

typedef struct
{
  const FpCtfStreamSchema *schema;
  FpCtfPlan *context;
  FpCtfPlan *header;
  FpCtfShortHeader short_header;
  guint64 frequency; /* 0 if there is no clock */
  FpTime clock_offset;
  const char *clock_uid;

  GMutex lock;
  FpCtfPlan **plans;       /* side by side with the schema's events */
  GPtrArray *classes;      /* likewise, of FpCtfEventClass; NULL for those not met */
  FpCtfPlan **plans_by_id; /* for ids below `n_ids`; read atomically */
  guint64 n_ids;
} FpCtfStreamClass;

typedef struct
{
  FpCtfSchema *schema;
  FpCtfPlan *header;
  FpCtfStreamClass *classes;
  guint n_classes;
  gboolean is_lttng;
} FpCtfTrace;

/* Fails for metadata that is broken, or that this decoder does not cover. */
FpCtfTrace *fp_ctf_trace_new (const void *metadata, gsize size, GError **error);
void fp_ctf_trace_free (FpCtfTrace *trace);

/* Decodes a packet's header and context into the registers, and sets the class of its stream. */
FpCtfOutcome fp_ctf_trace_begin_packet (const FpCtfTrace *trace,
                                        FpCtfCursor *cursor,
                                        FpCtfStreamClass **stream_class);

const FpCtfPlan *
fp_ctf_stream_class_get_plan (FpCtfStreamClass *stream_class, guint64 id, GError **error);

static inline gboolean
fp_ctf_stream_class_has (const FpCtfStreamClass *stream_class, FpCtfRole role)
{
  return stream_class->header->layout.role_sizes[role] != 0;
}

/* FP_CTF_NO_TIME if there is no clock, or if the time is out of range. */
static inline FpTime
fp_ctf_stream_class_get_time (const FpCtfStreamClass *stream_class, guint64 cycles)
{
  FpTime time;

  if (G_LIKELY (stream_class->frequency == 1000000000))
    return __builtin_add_overflow (stream_class->clock_offset, cycles, &time) ? FP_CTF_NO_TIME
                                                                              : time;
  return stream_class->frequency == 0
                 || __builtin_add_overflow (
                     stream_class->clock_offset,
                     (unsigned __int128)cycles * 1000000000 / stream_class->frequency, &time)
             ? FP_CTF_NO_TIME
             : time;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfTrace, fp_ctf_trace_free)
