/* What a decoder makes of a stream: records of whole 64-bit words, end to end in batches. */
#pragma once

#include "model/fp-builder.h"
#include "readers/ctf/fp-ctf-table.h"

/* The value of a field in a variant's option that was not selected. */
#define FP_CTF_ABSENT G_MININT64

/* The time of a record that has none. It sorts first, with room to add a clock offset. */
#define FP_CTF_NO_TIME (G_MININT64 / 2)

#define FP_CTF_MAX_RECORD_WORDS G_MAXUINT16
#define FP_CTF_COMM_SIZE 16

/* An event's values follow this header, and then the tail that holds its text and arrays. */
typedef struct
{
  FpTime time;         /* from the origin of the stream's clock */
  guint32 event_class; /* among the stream's classes */
  guint16 kind;        /* FpCtfKind */
  guint16 n_words;     /* of the whole record */
} FpCtfRecord;

#define FP_CTF_WORDS(type) (sizeof (type) / sizeof (gint64))

/* The start of a packet. */
typedef struct
{
  FpCtfRecord header;
  gint64 cpu; /* or FP_NONE */
} FpCtfPacketRecord;

/* Events were discarded between the header's time and `until`. It precedes the packet that
 * reports it. */
typedef struct
{
  FpCtfRecord header;
  FpTime until;
  guint64 n_events; /* 0 where unknown */
} FpCtfLossRecord;

static inline const FpCtfRecord *
fp_ctf_record_next (const FpCtfRecord *record)
{
  return (const FpCtfRecord *)((const gint64 *)record + record->n_words);
}

/* An FP_CTF_CALL_RUN stands for successive entries and exits of one thread, whose times never
 * decrease. It has the time, class and values of the first, and all of them in its tail. */
static inline const FpBareCall *
fp_ctf_run_get_calls (const FpCtfRecord *run, const FpCtfEventClass *event_class)
{
  return (const FpBareCall *)((const gint64 *)(run + 1) + event_class->n_words);
}

static inline const FpBareCall *
fp_ctf_run_get_last_call (const FpCtfRecord *run)
{
  return (const FpBareCall *)fp_ctf_record_next (run) - 1;
}

#define FP_CTF_NO_RANGE ((FpRange){ FP_TIME_MAX, FP_TIME_MIN })

/* Makes `range`, which includes its end, hold the times of a batch's events. Those at
 * time 0 are perf's list of what existed before it began. */
static inline void
fp_ctf_widen_to_events (FpRange *range, const FpCtfRecord *record, const FpCtfRecord *end)
{
  for (; record != end; record = fp_ctf_record_next (record))
    if (record->kind >= FP_CTF_OTHER && record->time != FP_CTF_NO_TIME && record->time != 0)
      *range = (FpRange){ MIN (range->from, record->time), MAX (range->to, record->time) };
}

/* The value of an FP_CTF_TEXT or FP_CTF_INTEGERS slot. `word` counts from the first value. */
static inline gint64
fp_ctf_locate_tail (gsize word, gsize length)
{
  return (gint64)(length << 16 | word);
}

typedef struct FpCtfStream FpCtfStream;

/* A record as the merge hands it over. */
typedef struct
{
  FpTime time; /* on the host's clock, and never before the last event's */
  const FpCtfEventClass *event_class;
  const gint64 *values;
  const FpCtfStream *stream;
  guint32 cpu; /* or FP_NONE */
} FpCtfEvent;

static inline gint64
fp_ctf_event_get_integer (const FpCtfEvent *event, FpCtfSlot slot, gint64 fallback)
{
  const guint word = event->event_class->words[slot];
  return word != FP_CTF_NO_WORD && event->values[word] != FP_CTF_ABSENT ? event->values[word]
                                                                        : fallback;
}

/* FP_CTF_COMM_SIZE bytes, with no NUL if the name fills them; or NULL. */
static inline const char *
fp_ctf_event_get_comm (const FpCtfEvent *event, FpCtfSlot slot)
{
  const guint word = event->event_class->words[slot];
  return word != FP_CTF_NO_WORD && event->values[word] != FP_CTF_ABSENT
             ? (const char *)&event->values[word]
             : NULL;
}

static inline const gint64 *
fp_ctf_event_get_integers (const FpCtfEvent *event, FpCtfSlot slot, gsize *length)
{
  const gint64 place = fp_ctf_event_get_integer (event, slot, 0);
  *length = place >> 16;
  return event->values + (place & G_MAXUINT16);
}

/* Empty where the event has no such field. */
static inline const char *
fp_ctf_event_get_text (const FpCtfEvent *event, FpCtfSlot slot)
{
  gsize length;
  const gint64 *text = fp_ctf_event_get_integers (event, slot, &length);
  return length > 0 ? (const char *)text : "";
}
