/* How to get from the registers at an instruction to those of its caller. libdw reruns a function's
 * call frame information for each question, so its answer is kept as a small rule. */
#pragma once

#include "symbols/fp-elf.h"

#include <elfutils/libdw.h>

/* Registers go by DWARF's numbers. AArch64's program counter, which has none, is the last. */
#define FP_N_REGISTERS 33

typedef struct
{
  guint elf_machine;
  guint8 stack_pointer;
  guint8 frame_pointer;
  guint8 return_address; /* the register in which a rule leaves it */
  guint8 program_counter;
  guint64 address_mask; /* the other bits of a return address may be a signature */
} FpProcessor;

extern const FpProcessor fp_processor_x86_64;
extern const FpProcessor fp_processor_aarch64;

/* A register plus an offset, unless it has an expression. */
typedef struct
{
  gint64 offset;
  const Dwarf_Op *expression;
  guint32 n_operations;
  guint8 base;        /* a register, or FP_FRAME_BASE */
  guint8 target;      /* the caller's register that it gives */
  guint8 is_indirect; /* the result is the address at which that was saved */
} FpRecovery;

/* The canonical frame address: the stack pointer before the call. */
#define FP_FRAME_BASE FP_N_REGISTERS

typedef struct
{
  FpRecovery frame_base;
  gboolean is_outermost;
  gboolean is_signal; /* the caller was interrupted, and made no call */
  guint n_saved;
  FpRecovery saved[]; /* other registers keep their values */
} FpFrameRule;

typedef struct FpFrameRules FpFrameRules;

/* `debug` is the binary's debug file, or the binary again. Both must outlast the result. */
FpFrameRules *fp_frame_rules_new (const FpProcessor *processor, FpElf *code, FpElf *debug);
void fp_frame_rules_free (FpFrameRules *self);

/* For the instruction at an offset in the binary's file, or NULL. It lasts as long as `self`. */
const FpFrameRule *fp_frame_rules_make (FpFrameRules *self, guint64 offset);
