/* The bounds of functions from a binary's unwinding tables, which stripping leaves in place. */
#pragma once

#include "symbols/fp-symbol-table.h"

#include <libelf.h>

/* Adds a symbol with an empty name for each piece of code that `section` describes. */
void fp_eh_frame_add_functions (FpSymbolTable *table, Elf *handle, Elf_Scn *section);
