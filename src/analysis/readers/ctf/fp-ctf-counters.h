/* LTTng's perf_thread_* contexts as real event types. */
#pragma once

#include "model/fp-builder.h"
#include "readers/ctf/fp-ctf-record.h"

/* A zeroed one has met no counter. */
typedef struct
{
  /* Two classes, as entries and exits take turns, and the slot of each counter type in them. */
  struct
  {
    const FpCtfEventClass *event_class;
    guint8 slots[FP_CTF_MAX_COUNTERS];
  } recent[2];
  gboolean has_warned;
  gint64 readings[FP_CTF_MAX_COUNTERS];
} FpCtfCounters;

static inline gboolean
fp_ctf_event_has_counters (const FpCtfEvent *event)
{
  return event->event_class->words[FP_CTF_SLOT_COUNTER] != FP_CTF_NO_WORD;
}

/* For FpCallEvent.counters, until the next call; or NULL. The first event fixes the capture's
 * counter types. */
const gint64 *
fp_ctf_counters_read (FpCtfCounters *counters, FpBuilder *builder, const FpCtfEvent *event);
