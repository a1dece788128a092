/* Steps from a frame to its caller, in a copy of the top of a thread's stack. */
#pragma once

#include "base/fp-bytes.h"
#include "symbols/fp-frame-rules.h"

typedef struct
{
  const FpProcessor *processor;
  FpBytes stack;
  guint64 stack_start; /* the address of its first byte */
  guint64 registers[FP_N_REGISTERS + 1];
  gboolean is_return_address; /* of the program counter; not so where it was interrupted */
} FpUnwinder;

typedef enum
{
  FP_UNWIND_CALLER, /* the registers are now the caller's */
  FP_UNWIND_ROOT,
  FP_UNWIND_PAST_COPY, /* the caller lies deeper than the copy reaches */
  FP_UNWIND_LOST,
} FpUnwindStep;

/* With no `rule` it follows the frame pointer. Wrong rules can lead in a circle, so the caller
 * limits the steps. */
FpUnwindStep fp_unwinder_step (FpUnwinder *self, const FpFrameRule *rule);
