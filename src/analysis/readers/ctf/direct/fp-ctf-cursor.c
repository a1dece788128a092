#include "readers/ctf/direct/fp-ctf-cursor.h"

static inline gint64 *
get_values (const FpCtfCursor *self)
{
  return self->words->data + self->values;
}

static void
store_text (FpCtfCursor *self, const FpCtfBinding *binding, const guint8 *text, gsize length)
{
  const gsize tail = self->words->len - self->values;
  const gsize room = fp_ctf_cursor_get_room (self);

  if (binding->type == FP_CTF_COMM)
    {
      memset (&get_values (self)[binding->word], 0, FP_CTF_COMM_SIZE);
      memcpy (&get_values (self)[binding->word], text, MIN (length, FP_CTF_COMM_SIZE));
    }
  else if (room > 0)
    {
      length = MIN (length, room * sizeof (gint64) - 1);

      gint64 *words = fp_ctf_words_add (self->words, length / sizeof (gint64) + 1);
      words[length / sizeof (gint64)] = 0;
      memcpy (words, text, length);
      get_values (self)[binding->word] = fp_ctf_locate_tail (tail, length);
    }
}

static void
store_integers (FpCtfCursor *self, const FpCtfStep *step, const FpCtfBinding *binding, gsize length)
{
  const gsize tail = self->words->len - self->values;

  length = MIN (length, fp_ctf_cursor_get_room (self));

  gint64 *words = fp_ctf_words_add (self->words, length);
  for (gsize i = 0; i < length; i++)
    words[i] = (gint64)fp_ctf_load (&step->element, self->bytes, self->position + i * step->stride);
  get_values (self)[binding->word] = fp_ctf_locate_tail (tail, length);
}

static FpCtfOutcome
pass_string (FpCtfCursor *self, const FpCtfStep *step)
{
  const guint8 *text = self->bytes + self->position / 8;
  const guint8 *nul = memchr (text, '\0', (self->limit - self->position) / 8);

  if (nul == NULL)
    return FP_CTF_PAST_END;
  for (gsize i = 0; i < step->bindings.len; i++)
    store_text (self, &step->bindings.data[i], text, nul - text);
  self->position += 8 * (guint64)(nul - text + 1);
  return FP_CTF_DECODED;
}

static guint64
get_length (const FpCtfCursor *self, const FpCtfStep *step)
{
  return step->source != 0 ? self->registers[step->source] : step->length;
}

static FpCtfOutcome
pass_numbers (FpCtfCursor *self, const FpCtfStep *step)
{
  const guint64 length = get_length (self, step);
  const unsigned __int128 n_bits
      = length > 0 ? (unsigned __int128)(length - 1) * step->stride + step->element.size : 0;
  const guint8 *text = self->bytes + self->position / 8;

  if (n_bits > self->limit - self->position)
    return FP_CTF_PAST_END;
  for (gsize i = 0; i < step->bindings.len; i++)
    if (step->bindings.data[i].type == FP_CTF_INTEGERS)
      store_integers (self, step, &step->bindings.data[i], length);
    else
      store_text (self, &step->bindings.data[i], text, strnlen ((const char *)text, length));
  self->position += (guint64)n_bits;
  return FP_CTF_DECODED;
}

static inline gboolean
pass_run (FpCtfCursor *self, const FpCtfStep *step)
{
  const guint64 run = (self->position + step->alignment_mask) & ~step->alignment_mask;

  self->position = run + step->n_bits;
  if (self->position > self->limit)
    return FALSE;

  if (step->has_odd_values || run % 8 != 0)
    for (gsize i = 0; i < step->values.len; i++)
      get_values (self)[step->values.data[i].target]
          = (gint64)fp_ctf_load (&step->values.data[i], self->bytes, run);
  else if (step->values.len > 0)
    fp_ctf_load_plain_values (step, self->bytes + run / 8, get_values (self));
  if (step->comms.len > 0)
    fp_ctf_load_comms (step, self->bytes + run / 8, get_values (self));
  for (gsize i = 0; i < step->registers.len; i++)
    self->registers[step->registers.data[i].target]
        = fp_ctf_load (&step->registers.data[i], self->bytes, run);
  self->clock
      = fp_ctf_advance_clock (self->clock, self->registers[FP_CTF_ROLE_TIME], step->clock_mask);
  return TRUE;
}

static FpCtfOutcome run_steps (FpCtfCursor *self, const FpCtfStep *steps, const FpCtfStep *step);

static FpCtfOutcome
repeat (FpCtfCursor *self, const FpCtfStep *steps, const FpCtfStep *step)
{
  for (guint64 n = get_length (self, step); n > 0; n--)
    {
      const guint64 before = self->position;
      const FpCtfOutcome outcome = run_steps (self, steps, step + 1);

      /* If one element is empty, so are the rest. */
      if (outcome != FP_CTF_DECODED || self->position == before)
        return outcome;
    }
  return FP_CTF_DECODED;
}

static FpCtfOutcome
choose (const FpCtfCursor *self, const FpCtfStep *step, guint *next)
{
  for (gsize i = 0; i < step->choices.len; i++)
    if (self->registers[step->source] - step->choices.data[i].low <= step->choices.data[i].span)
      {
        *next = step->choices.data[i].step;
        return FP_CTF_DECODED;
      }
  return FP_CTF_INVALID;
}

static FpCtfOutcome
run_steps (FpCtfCursor *self, const FpCtfStep *steps, const FpCtfStep *step)
{
  while (pass_run (self, step))
    {
      FpCtfOutcome outcome = FP_CTF_DECODED;
      guint next = step->next;

      switch (step->action)
        {
        case FP_CTF_STOP:
          return FP_CTF_DECODED;
        case FP_CTF_GO_ON:
          break;
        case FP_CTF_PASS_STRING:
          outcome = pass_string (self, step);
          break;
        case FP_CTF_PASS_NUMBERS:
          outcome = pass_numbers (self, step);
          break;
        case FP_CTF_REPEAT:
          outcome = repeat (self, steps, step);
          break;
        case FP_CTF_SELECT:
          outcome = choose (self, step, &next);
          break;
        }
      if (outcome != FP_CTF_DECODED)
        return outcome;
      step = &steps[next];
    }
  return FP_CTF_PAST_END;
}

FpCtfOutcome
fp_ctf_cursor_run (FpCtfCursor *cursor, const FpCtfPlan *plan)
{
  return run_steps (cursor, plan->steps.data, plan->steps.data);
}
