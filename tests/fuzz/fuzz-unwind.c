/* The input is a binary, and also the stack and the registers that are unwound by its rules. */
#include "fp-fuzz-file.h"
#include "symbols/fp-plt.h"
#include "symbols/fp-unwind.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_auto (FpFuzzFile) file = fp_fuzz_file_new (data, size);
  g_autoptr (FpElf) elf = fp_elf_open (file.path, NULL);

  if (elf == NULL)
    return 0;

  const FpProcessor *processor
      = fp_elf_get_machine (elf) == EM_AARCH64 ? &fp_processor_aarch64 : &fp_processor_x86_64;
  FpFrameRules *rules = fp_frame_rules_new (processor, elf, elf);
  for (guint64 offset = 0; offset < MIN (size, 0x2000); offset += 0x40)
    {
      const FpFrameRule *rule = fp_frame_rules_make (rules, offset);
      FpUnwinder unwinder = { processor, { data, size } };

      for (guint i = 0; i < FP_N_REGISTERS; i++)
        unwinder.registers[i] = (guint64)8 * data[(offset + i) % size];
      for (int n = 0; n < 4 && fp_unwinder_step (&unwinder, rule) == FP_UNWIND_CALLER; n++)
        g_assert_cmpuint (unwinder.registers[processor->program_counter], !=, 0);
    }
  fp_frame_rules_free (rules);
  fp_symbol_table_free (fp_plt_read_stubs (elf));
  return 0;
}
