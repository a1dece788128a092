#include "symbols/fp-frame-rules.h"

#include "base/fp-bytes.h"

#include <dwarf.h>
#include <stdlib.h>

const FpProcessor fp_processor_x86_64 = { EM_X86_64, 7, 6, 16, 16, G_MAXUINT64 };
const FpProcessor fp_processor_aarch64 = { EM_AARCH64, 31, 29, 30, 32, G_MAXUINT64 >> 16 };

/* "mov x8, #139" and "svc #0", and where the kernel has then saved x0 to x30, sp and pc. */
#define AARCH64_SIGRETURN G_GUINT64_CONSTANT (0xd4000001d2801168)
#define AARCH64_SIGNAL_REGISTERS 312

struct FpFrameRules
{
  const FpProcessor *processor;
  FpElf *code;
  FpElf *debug;
  Dwarf_CFI *eh_frame;
  Dwarf *dwarf; /* for .debug_frame, once it is needed */
  gboolean has_opened_dwarf;
  GPtrArray *memory;
};

FpFrameRules *
fp_frame_rules_new (const FpProcessor *processor, FpElf *code, FpElf *debug)
{
  FpFrameRules *self = g_new (FpFrameRules, 1);

  *self = (FpFrameRules){ processor, code, debug, dwarf_getcfi_elf (fp_elf_get_handle (code)),
                          .memory = g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void
fp_frame_rules_free (FpFrameRules *self)
{
  dwarf_cfi_end (self->eh_frame);
  dwarf_end (self->dwarf);
  g_ptr_array_unref (self->memory);
  g_free (self);
}

static gpointer
keep (FpFrameRules *self, gpointer memory)
{
  g_ptr_array_add (self->memory, memory);
  return memory;
}

static const FpFrameRule *
keep_rule (FpFrameRules *self, const FpFrameRule *head, const FpRecovery *saved)
{
  FpFrameRule *rule = keep (self, g_malloc (sizeof *rule + head->n_saved * sizeof *saved));

  *rule = *head;
  memcpy (rule->saved, saved, head->n_saved * sizeof *saved);
  return rule;
}

/* Go, and C without unwind tables, have their rules among the debug information. */
static Dwarf_CFI *
get_debug_frame (FpFrameRules *self)
{
  const FpElf *const files[] = { self->code, self->debug };

  for (gsize i = 0; i < G_N_ELEMENTS (files) && !self->has_opened_dwarf; i++)
    if (self->dwarf == NULL
        && (fp_elf_find_section (files[i], ".debug_frame") != NULL
            || fp_elf_find_section (files[i], ".zdebug_frame") != NULL))
      self->dwarf = dwarf_begin_elf (fp_elf_get_handle (files[i]), DWARF_C_READ, NULL);
  self->has_opened_dwarf = TRUE;
  return dwarf_getcfi (self->dwarf);
}

static FpRecovery
condense (FpFrameRules *self, const Dwarf_Op *operations, gsize n)
{
  const Dwarf_Op *first = operations;

  if (n == 1 && (first->atom == DW_OP_bregx || first->atom == DW_OP_regx)
      && first->number < FP_N_REGISTERS)
    return (FpRecovery){ first->atom == DW_OP_bregx ? (gint64)first->number2 : 0,
                         .base = first->number };
  if (first->atom == DW_OP_call_frame_cfa
      && (n == 1 || (n == 2 && operations[1].atom == DW_OP_plus_uconst)))
    return (FpRecovery){ n == 2 ? (gint64)operations[1].number : 0, .base = FP_FRAME_BASE };
  return (FpRecovery){ .expression = keep (self, g_memdup2 (operations, n * sizeof *operations)),
                       .n_operations = n };
}

static const FpFrameRule *
condense_frame (FpFrameRules *self, Dwarf_Frame *frame)
{
  const FpProcessor *processor = self->processor;
  FpRecovery saved[FP_N_REGISTERS];
  Dwarf_Op room[3], *operations;
  size_t n;
  bool is_signal = false;
  const int return_column = dwarf_frame_info (frame, NULL, NULL, &is_signal);

  if (return_column < 0 || dwarf_frame_cfa (frame, &operations, &n) != 0 || n == 0)
    return NULL;

  FpFrameRule head = { condense (self, operations, n), .is_signal = is_signal };
  for (int target = 0; target <= processor->return_address; target++)
    {
      const gboolean is_return = target == processor->return_address;

      if (target == processor->stack_pointer && !is_signal)
        continue;
      if (dwarf_frame_register (frame, is_return ? return_column : target, room, &operations, &n)
          != 0)
        return NULL;
      /* With no operations, NULL means unchanged and anything else undefined. */
      head.is_outermost |= is_return && n == 0 && operations != NULL;
      if (n == 0)
        continue;

      const gboolean is_value = n > 1 && operations[n - 1].atom == DW_OP_stack_value;
      FpRecovery *recovery = &saved[head.n_saved++];
      *recovery = condense (self, operations, n - is_value);
      recovery->target = target;
      recovery->is_indirect = !is_value && operations->atom != DW_OP_regx;
    }
  return keep_rule (self, &head, saved);
}

/* The kernel gives this code no usable rules. `offset` may be the byte before it. */
static const FpFrameRule *
make_aarch64_signal_rule (FpFrameRules *self, guint64 offset)
{
  FpBytes file = { .is_swapped = G_BYTE_ORDER == G_BIG_ENDIAN };
  FpRecovery saved[FP_N_REGISTERS];

  file.at = (const guint8 *)elf_rawfile (fp_elf_get_handle (self->code), &file.left);
  if (fp_bytes_get_number (file, (offset + 1) & ~(guint64)3, 8) != AARCH64_SIGRETURN)
    return NULL;
  for (guint i = 0; i < FP_N_REGISTERS; i++)
    saved[i] = (FpRecovery){ AARCH64_SIGNAL_REGISTERS + 8 * i, .base = FP_FRAME_BASE, .target = i,
                             .is_indirect = TRUE };
  return keep_rule (self,
                    &(FpFrameRule){ { .base = self->processor->stack_pointer },
                                    .is_signal = TRUE,
                                    .n_saved = FP_N_REGISTERS },
                    saved);
}

const FpFrameRule *
fp_frame_rules_make (FpFrameRules *self, guint64 offset)
{
  const guint64 address = fp_elf_find_address (self->code, offset);
  const FpFrameRule *rule
      = self->processor == &fp_processor_aarch64 ? make_aarch64_signal_rule (self, offset) : NULL;
  Dwarf_Frame *frame = NULL;

  if (rule == NULL && address != FP_NO_ADDRESS
      && (dwarf_cfi_addrframe (self->eh_frame, address, &frame) == 0
          || dwarf_cfi_addrframe (get_debug_frame (self), address, &frame) == 0))
    {
      rule = condense_frame (self, frame);
      free (frame);
    }
  return rule;
}
