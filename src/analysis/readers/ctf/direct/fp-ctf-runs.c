#include "readers/ctf/direct/fp-ctf-runs.h"

#define HEADER_WORDS FP_CTF_WORDS (FpCtfRecord)
#define CALL_WORDS FP_CTF_WORDS (FpBareCall)

/* A tid, a pid, a namespace and a name of two words. */
#define N_CONTEXT_WORDS 5

static gboolean
is_packable (const FpCtfEventClass *event_class)
{
  return event_class->words[FP_CTF_SLOT_TID] != FP_CTF_NO_WORD
         && event_class->words[FP_CTF_SLOT_COUNTER] == FP_CTF_NO_WORD;
}

static inline gboolean
is_call (const FpCtfRecord *record)
{
  return (record->kind == FP_CTF_CALL_ENTRY) | (record->kind == FP_CTF_CALL_EXIT);
}

/* One thread's events, as records of one class show them. */
typedef struct
{
  guint32 event_class;
  guint address;
  guint call_site;
  guint words[N_CONTEXT_WORDS]; /* a field that is not recorded repeats the tid */
  gint64 values[N_CONTEXT_WORDS];
} Pattern;

/* Returns FALSE if events of this class cannot tell of their thread what `first` does. */
static gboolean
make_pattern (Pattern *pattern, const FpCtfEvent *first, const GPtrArray *classes, guint32 index)
{
  static const FpCtfSlot slots[N_CONTEXT_WORDS]
      = { FP_CTF_SLOT_TID, FP_CTF_SLOT_PID, FP_CTF_SLOT_PID_NS, FP_CTF_SLOT_PROCNAME,
          FP_CTF_SLOT_PROCNAME };
  const FpCtfEventClass *event_class = classes->pdata[index];

  if (!is_packable (event_class))
    return FALSE;
  *pattern = (Pattern){ index, event_class->words[FP_CTF_SLOT_ADDRESS],
                        event_class->words[FP_CTF_SLOT_CALL_SITE] };
  for (guint i = 0; i < G_N_ELEMENTS (slots); i++)
    {
      const gboolean is_recorded = event_class->words[slots[i]] != FP_CTF_NO_WORD;
      const FpCtfSlot slot = is_recorded ? slots[i] : FP_CTF_SLOT_TID;
      const guint part = is_recorded && i == N_CONTEXT_WORDS - 1;

      if (is_recorded != (first->event_class->words[slots[i]] != FP_CTF_NO_WORD))
        return FALSE;
      pattern->words[i] = event_class->words[slot] + part;
      pattern->values[i] = first->values[first->event_class->words[slot] + part];
    }
  return TRUE;
}

/* Writes the calls from `record` on that may join its run. Returns the first that may not. */
static const FpCtfRecord *
pack_calls (const FpCtfRecord *record,
            const FpCtfRecord *end,
            const GPtrArray *classes,
            FpBareCall *calls,
            gsize *n_calls)
{
  const FpCtfEvent first
      = { record->time, classes->pdata[record->event_class], (const gint64 *)(record + 1) };
  const gsize room
      = (FP_CTF_MAX_RECORD_WORDS - HEADER_WORDS - first.event_class->n_words) / CALL_WORDS;
  Pattern patterns[2] = { { FP_NONE }, { FP_NONE } }; /* of exits and entries */
  FpTime time = FP_CTF_NO_TIME + 1;
  gsize n = 0;

  for (; record != end && n < room && is_call (record) && record->time >= time;
       record = fp_ctf_record_next (record))
    {
      const gboolean is_entry = record->kind == FP_CTF_CALL_ENTRY;
      const gint64 *values = (const gint64 *)(record + 1);
      Pattern *pattern = &patterns[is_entry];

      if (G_UNLIKELY (pattern->event_class != record->event_class)
          && !make_pattern (pattern, &first, classes, record->event_class))
        break;

      const gint64 address = pattern->address != FP_CTF_NO_WORD ? values[pattern->address] : 0;
      const gint64 call_site
          = pattern->call_site != FP_CTF_NO_WORD ? values[pattern->call_site] : 0;
      gint64 difference = 0;
#pragma GCC unroll 5
      for (guint i = 0; i < N_CONTEXT_WORDS; i++)
        difference |= values[pattern->words[i]] ^ pattern->values[i];
      /* An absent value is negative too. */
      if (difference != 0 || (address | call_site) < 0)
        break;
      time = record->time;
      calls[n++] = (FpBareCall){ time, address, call_site, is_entry };
    }
  *n_calls = n;
  return record;
}

void
fp_ctf_pack_call_runs (const FpCtfWords *batch, const GPtrArray *classes, FpCtfWords *packed)
{
  if (batch->len == 0)
    return;

  const FpCtfRecord *record = (const FpCtfRecord *)batch->data;
  const FpCtfRecord *end = (const FpCtfRecord *)(batch->data + batch->len);
  while (record != end)
    {
      /* No call takes more room in a run than its own record. */
      FP_COLUMN_RESERVE (*packed, record->n_words + ((const gint64 *)end - (const gint64 *)record));

      const FpCtfEventClass *event_class
          = is_call (record) ? classes->pdata[record->event_class] : NULL;
      const gsize n_words
          = event_class != NULL ? HEADER_WORDS + event_class->n_words : record->n_words;
      gint64 *words = packed->data + packed->len;
      gsize n_calls = 0;
      const FpCtfRecord *next
          = event_class != NULL
                ? pack_calls (record, end, classes, (FpBareCall *)(words + n_words), &n_calls)
                : NULL;

      if (n_calls > 0)
        {
          FpCtfRecord *run = memcpy (words, record, n_words * sizeof (gint64));

          run->kind = FP_CTF_CALL_RUN;
          run->n_words = n_words + n_calls * CALL_WORDS;
          packed->len += run->n_words;
          record = next;
        }
      else
        {
          memcpy (fp_ctf_words_add (packed, record->n_words), record,
                  record->n_words * sizeof (gint64));
          record = fp_ctf_record_next (record);
        }
    }
}
