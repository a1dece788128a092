/* Runs plans over a window of a packet. Each run of fields is checked against the window's end
 * before any of it is read. */
#pragma once

#include "readers/ctf/direct/fp-ctf-plan.h"
#include "readers/ctf/fp-ctf-record.h"

#include <string.h>

/* A load takes whole words, so a window is followed by this many readable bytes. */
#define FP_CTF_SLACK 16

typedef FP_COLUMN (gint64) FpCtfWords;

typedef enum
{
  FP_CTF_DECODED,
  FP_CTF_PAST_END,
  FP_CTF_INVALID
} FpCtfOutcome;

typedef struct
{
  const guint8 *bytes; /* from a multiple of FP_CTF_MAX_ALIGNMENT in the packet */
  guint64 position;    /* in bits */
  guint64 limit;
  guint64 clock;
  FpCtfWords *words; /* which end with the record being made */
  gsize values;      /* where its values are among them */
  guint64 registers[FP_CTF_N_REGISTERS];
} FpCtfCursor;

FpCtfOutcome fp_ctf_cursor_run (FpCtfCursor *cursor, const FpCtfPlan *plan);

/* Adds what fp-ctf-fields.h describes to the record that `plan` has just made from `start` on. */
void fp_ctf_cursor_add_tokens (FpCtfCursor *cursor, const FpCtfPlan *plan, guint64 start);

/* The words that the record's tail can still take. One is kept to locate the tokens. */
static inline gsize
fp_ctf_cursor_get_room (const FpCtfCursor *cursor)
{
  return FP_CTF_MAX_RECORD_WORDS - FP_CTF_WORDS (FpCtfRecord) - 1
         - (cursor->words->len - cursor->values);
}

static inline gint64 *
fp_ctf_words_add (FpCtfWords *words, gsize n)
{
  FP_COLUMN_RESERVE (*words, n);
  words->len += n;
  return words->data + words->len - n;
}

static inline guint64
fp_ctf_read_word (const guint8 *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT64_FROM_LE (word);
}

static inline guint64
fp_ctf_load (const FpCtfLoad *load, const guint8 *bytes, guint64 run)
{
  const guint64 bit = run + load->offset;
  const guint8 *first = bytes + bit / 8;
  const guint skipped = bit % 8;
  guint64 word = fp_ctf_read_word (first);

  if (G_UNLIKELY (load->is_big_endian))
    word = (GUINT64_SWAP_LE_BE (word) << skipped | first[8] >> (8 - skipped)) >> (64 - load->size);
  else if (G_UNLIKELY (skipped + load->size > 64))
    word = word >> skipped | (guint64)first[8] << (64 - skipped);
  else
    word >>= skipped;
  return ((word & load->mask) ^ load->sign) - load->sign;
}

/* A field holds only the clock's low bits, which have wrapped if they went down. */
static inline guint64
fp_ctf_advance_clock (guint64 clock, guint64 low_bits, guint64 mask)
{
  return clock + ((low_bits - clock) & mask);
}

/* All the bits below a little-endian word's first zero byte. */
static inline guint64
fp_ctf_mask_text (guint64 word)
{
  const guint64 zeros = (word - 0x0101010101010101u) & ~word & 0x8080808080808080u;
  return ((zeros & -zeros) >> 7) - 1;
}

/* For a run that begins with the byte at `run`, and has no odd values. */
static inline void
fp_ctf_load_plain_values (const FpCtfStep *step, const guint8 *run, gint64 *restrict values)
{
  const FpCtfLoad *load = step->values.data;

  for (gsize n = step->values.len; n > 0; n--, load++)
    values[load->target]
        = (gint64)(((fp_ctf_read_word (run + load->offset / 8) & load->mask) ^ load->sign)
                   - load->sign);
}

static inline void
fp_ctf_load_comms (const FpCtfStep *step, const guint8 *run, gint64 *restrict values)
{
  for (gsize i = 0; i < step->comms.len; i++)
    {
      const FpCtfLoad *load = &step->comms.data[i];
      const guint64 first = fp_ctf_read_word (run + load->offset / 8);
      const guint64 second = fp_ctf_read_word (run + load->offset / 8 + 8);
      const guint64 mask = fp_ctf_mask_text (first);

      values[load->target] = (gint64)GUINT64_TO_LE (first & mask);
      values[load->target + 1]
          = mask == G_MAXUINT64 ? (gint64)GUINT64_TO_LE (second & fp_ctf_mask_text (second)) : 0;
    }
}
