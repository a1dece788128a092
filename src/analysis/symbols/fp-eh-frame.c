/* libdw splits the section into entries, but leaves their addresses encoded. */
#include "symbols/fp-eh-frame.h"

#include "base/fp-index.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

#define FORMAT_BITS 0x0f

typedef struct
{
  const unsigned char *ident;
  const guint8 *bytes;
  guint64 address; /* of `bytes` */
} Section;

/* The letter R has one byte of data, and compilers put it after the other letters that have any. */
static guint8
get_encoding (const Dwarf_CIE *cie)
{
  const char *letter = strchr (cie->augmentation, 'R');

  if (letter == NULL)
    return DW_EH_PE_absptr;
  if (cie->augmentation[0] != 'z' || strpbrk (letter, "PL") != NULL
      || cie->augmentation_data_size == 0)
    return DW_EH_PE_omit;
  return cie->augmentation_data[cie->augmentation_data_size - 1];
}

/* 0 for an encoding that linkers do not use for code. */
static gsize
get_width (const Section *section, guint8 encoding)
{
  switch (encoding & ~DW_EH_PE_pcrel)
    {
    case DW_EH_PE_absptr:
      return section->ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    case DW_EH_PE_udata4:
    case DW_EH_PE_sdata4:
      return 4;
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
      return 8;
    default:
      return 0;
    }
}

static guint64
read_number (const Section *section, const guint8 *bytes, gsize width)
{
  guint64 value = 0;

  for (gsize i = 0; i < width; i++)
    value = value << 8 | bytes[section->ident[EI_DATA] == ELFDATA2MSB ? i : width - 1 - i];
  return value;
}

static void
add_function (FpSymbolTable *table, const Section *section, const Dwarf_FDE *fde, guint8 encoding)
{
  const gsize width = get_width (section, encoding);

  if (width == 0 || fde->end - fde->start < (gssize)(2 * width))
    return;

  FpSymbol symbol = { .start = read_number (section, fde->start, width),
                      .size = read_number (section, fde->start + width, width),
                      .name = "" };
  if ((encoding & FORMAT_BITS) == DW_EH_PE_sdata4)
    symbol.start = (gint32)symbol.start;
  if (encoding & DW_EH_PE_pcrel)
    symbol.start += section->address + (fde->start - section->bytes);
  if (symbol.size > 0)
    fp_symbol_table_add (table, &symbol);
}

void
fp_eh_frame_add_functions (FpSymbolTable *table, Elf *handle, Elf_Scn *section)
{
  Elf_Data *data = elf_rawdata (section, NULL);
  GElf_Shdr header;

  if (data == NULL || data->d_buf == NULL || gelf_getshdr (section, &header) == NULL)
    return;

  const Section frames
      = { (const unsigned char *)elf_getident (handle, NULL), data->d_buf, header.sh_addr };
  g_auto (FpIndex) encodings = { 0 };
  Dwarf_CFI_Entry entry;

  for (Dwarf_Off at = 0, next; dwarf_next_cfi (frames.ident, data, true, at, &next, &entry) == 0;
       at = next)
    if (dwarf_cfi_cie_p (&entry))
      fp_index_insert (&encodings, at, 0, get_encoding (&entry.cie));
    else
      add_function (table, &frames, &entry.fde,
                    MIN (fp_index_lookup (&encodings, entry.fde.CIE_pointer, 0), DW_EH_PE_omit));
}
