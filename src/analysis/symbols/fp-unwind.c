#include "symbols/fp-unwind.h"

#include <dwarf.h>

#define MAX_OPERANDS 16

/* A frame pointer that is further than this from the stack pointer is some other number. */
#define MAX_FRAME_SIZE (1 << 20)

static inline gboolean
read_stack (const FpUnwinder *self, guint64 address, guint64 *value)
{
  const guint64 offset = address - self->stack_start;

  if (G_UNLIKELY (self->stack.left < 8 || offset > self->stack.left - 8))
    return FALSE;
  memcpy (value, self->stack.at + offset, 8);
  if (G_UNLIKELY (self->stack.is_swapped))
    *value = GUINT64_SWAP_LE_BE (*value);
  return TRUE;
}

static gboolean
find_operand (const FpUnwinder *self, const Dwarf_Op *operation, guint64 *value)
{
  const guint atom = operation->atom;

  if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
    *value = atom - DW_OP_lit0;
  else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
    *value = operation->number;
  else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
    *value = self->registers[atom - DW_OP_breg0] + operation->number;
  else if (atom == DW_OP_call_frame_cfa)
    *value = self->registers[FP_FRAME_BASE];
  else
    return FALSE;
  return TRUE;
}

static gboolean
combine (guint atom, guint64 *left, guint64 right)
{
  switch (atom)
    {
    case DW_OP_plus:
      *left += right;
      return TRUE;
    case DW_OP_minus:
      *left -= right;
      return TRUE;
    case DW_OP_mul:
      *left *= right;
      return TRUE;
    case DW_OP_and:
      *left &= right;
      return TRUE;
    case DW_OP_shl:
      *left = right < 64 ? *left << right : 0;
      return TRUE;
    case DW_OP_ge:
      *left = (gint64)*left >= (gint64)right;
      return TRUE;
    case DW_OP_drop:
      return TRUE;
    default:
      return FALSE;
    }
}

/* The operations that PLT stubs, signal frames and realigned stacks use. */
static G_GNUC_NO_INLINE gboolean
evaluate (const FpUnwinder *self, const FpRecovery *recovery, guint64 *result)
{
  guint64 operands[MAX_OPERANDS + 1] = { 0 };
  guint n = 0; /* the top is operands[n] */

  for (guint i = 0; i < recovery->n_operations; i++)
    {
      const Dwarf_Op *operation = &recovery->expression[i];

      if (n < MAX_OPERANDS && find_operand (self, operation, &operands[n + 1]))
        n++;
      else if (operation->atom == DW_OP_plus_uconst)
        operands[n] += operation->number;
      else if (n > 0 && combine (operation->atom, &operands[n - 1], operands[n]))
        n--;
      else if (operation->atom != DW_OP_deref || !read_stack (self, operands[n], &operands[n]))
        return FALSE;
    }
  *result = operands[n];
  return n > 0;
}

static inline gboolean
locate (const FpUnwinder *self, const FpRecovery *recovery, guint64 *result)
{
  if (G_UNLIKELY (recovery->expression != NULL))
    return evaluate (self, recovery, result);
  *result = self->registers[recovery->base] + (guint64)recovery->offset;
  return TRUE;
}

static inline FpUnwindStep
explain_miss (const FpUnwinder *self, guint64 address)
{
  return address - self->registers[self->processor->stack_pointer] <= MAX_FRAME_SIZE
             ? FP_UNWIND_PAST_COPY
             : FP_UNWIND_LOST;
}

static FpUnwindStep
follow_frame_pointer (FpUnwinder *self)
{
  const FpProcessor *processor = self->processor;
  guint64 *registers = self->registers;
  const guint64 frame = registers[processor->frame_pointer];

  if (frame == 0)
    return FP_UNWIND_ROOT;
  if (frame < registers[processor->stack_pointer] || frame % 8 != 0)
    return FP_UNWIND_LOST;
  if (!read_stack (self, frame + 8, &registers[processor->return_address])
      || !read_stack (self, frame, &registers[processor->frame_pointer]))
    return explain_miss (self, frame);
  registers[processor->stack_pointer] = frame + 16;
  registers[processor->program_counter] = registers[processor->return_address];
  return FP_UNWIND_CALLER;
}

static inline FpUnwindStep
follow_rule (FpUnwinder *self, const FpFrameRule *rule)
{
  const FpProcessor *processor = self->processor;
  guint64 *registers = self->registers;
  guint64 values[FP_N_REGISTERS];
  guint returned_to = processor->return_address;
  gboolean is_recovered = FALSE;

  if (rule->is_outermost)
    return FP_UNWIND_ROOT;
  if (!locate (self, &rule->frame_base, &registers[FP_FRAME_BASE])
      || registers[FP_FRAME_BASE] < registers[processor->stack_pointer])
    return FP_UNWIND_LOST;
  for (guint i = 0; i < rule->n_saved; i++)
    {
      const FpRecovery *saved = &rule->saved[i];

      if (!locate (self, saved, &values[i]))
        return FP_UNWIND_LOST;
      if (saved->target == processor->program_counter)
        returned_to = saved->target;
      is_recovered |= saved->target == returned_to;
      if (!saved->is_indirect || read_stack (self, values[i], &values[i]))
        continue;
      if (saved->target == returned_to)
        return explain_miss (self, values[i]);
      /* Rules still list the registers that a function's last instructions have restored. */
      values[i] = registers[saved->target];
    }
  /* Only a function that has made no call can have its return address in a register. */
  if (!is_recovered && (self->is_return_address || returned_to == processor->program_counter))
    return FP_UNWIND_LOST;

  registers[processor->stack_pointer] = registers[FP_FRAME_BASE];
  for (guint i = 0; i < rule->n_saved; i++)
    registers[rule->saved[i].target] = values[i];
  registers[processor->program_counter] = registers[returned_to];
  return FP_UNWIND_CALLER;
}

FpUnwindStep
fp_unwinder_step (FpUnwinder *self, const FpFrameRule *rule)
{
  const FpUnwindStep step = rule != NULL ? follow_rule (self, rule) : follow_frame_pointer (self);
  guint64 *counter = &self->registers[self->processor->program_counter];

  *counter &= self->processor->address_mask;
  self->is_return_address = rule == NULL || !rule->is_signal;
  return step == FP_UNWIND_CALLER && *counter == 0 ? FP_UNWIND_ROOT : step;
}
