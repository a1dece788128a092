/* The input is the .eh_frame section of an ELF file that has no other. */
#include "fp-fuzz.h"
#include "symbols/fp-eh-frame.h"

#include <elf.h>

typedef struct
{
  Elf64_Ehdr file;
  Elf64_Shdr sections[2];
} Headers;

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  const Headers headers = {
    .file
    = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                     G_BYTE_ORDER == G_LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT },
        .e_version = EV_CURRENT,
        .e_shoff = offsetof (Headers, sections),
        .e_shentsize = sizeof (Elf64_Shdr),
        .e_shnum = G_N_ELEMENTS (headers.sections) },
    .sections[1]
    = { .sh_type = SHT_PROGBITS, .sh_addr = 0x2000, .sh_offset = sizeof headers, .sh_size = size },
  };
  g_autofree char *image = g_malloc (sizeof headers + size);
  g_autoptr (FpSymbolTable) table = fp_symbol_table_new ();

  memcpy (image, &headers, sizeof headers);
  if (size > 0)
    memcpy (image + sizeof headers, data, size);
  elf_version (EV_CURRENT);

  Elf *handle = elf_memory (image, sizeof headers + size);
  g_assert_nonnull (elf_getscn (handle, 1));
  fp_eh_frame_add_functions (table, handle, elf_getscn (handle, 1));
  fp_symbol_table_seal (table);
  for (guint64 address = 0x1000; address < 0x1200; address += 16)
    {
      const FpSymbol *symbol = fp_symbol_table_find (table, address);
      g_assert_true (symbol == NULL || address - symbol->start < symbol->size);
    }
  elf_end (handle);
  return 0;
}
