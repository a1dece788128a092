/* The stubs through which a binary calls other libraries. They have no symbols. */
#pragma once

#include "symbols/fp-elf.h"

/* Names such as "memcpy@plt", for x86-64 and AArch64. `code` is no separate debug file. */
FpSymbolTable *fp_plt_read_stubs (const FpElf *code);
