#include "symbols/fp-plt.h"

#include "base/fp-bytes.h"
#include "base/fp-index.h"

#include <gelf.h>

#define STUB_SIZE 16

typedef struct
{
  const FpElf *elf;
  FpSymbolTable *table;
  GPtrArray *names;
  FpIndex name_by_slot; /* the address from which a stub loads its target */
} Stubs;

static void
add_slots (Stubs *self, const char *section_name)
{
  Elf *handle = fp_elf_get_handle (self->elf);
  Elf_Scn *section = fp_elf_find_section (self->elf, section_name);
  GElf_Shdr header, symbols_header;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (gelf_getshdr (section, &header) == NULL
      || gelf_getshdr (elf_getscn (handle, header.sh_link), &symbols_header) == NULL)
    return;

  Elf_Data *relocations = elf_getdata (section, NULL);
  Elf_Data *symbols = elf_getdata (elf_getscn (handle, header.sh_link), NULL);
  for (int i = 0; gelf_getrela (relocations, i, &relocation) != NULL; i++)
    if (GELF_R_SYM (relocation.r_info) != 0
        && gelf_getsym (symbols, (int)GELF_R_SYM (relocation.r_info), &symbol) != NULL)
      {
        fp_index_insert (&self->name_by_slot, relocation.r_offset, 0, self->names->len);
        g_ptr_array_add (self->names, elf_strptr (handle, symbols_header.sh_link, symbol.st_name));
      }
}

/* "jmp *slot(%rip)", perhaps after a prefix or two. */
static guint64
find_slot_x86 (FpBytes stub, guint64 address)
{
  for (gsize i = 0; i + 6 <= stub.left; i++)
    if (stub.at[i] == 0xff && stub.at[i + 1] == 0x25)
      return address + i + 6 + (guint64)(gint32)fp_bytes_get_number (stub, i + 2, 4);
  return 0;
}

/* "adrp x16, page" and "ldr x17, [x16, offset]". */
static guint64
find_slot_aarch64 (FpBytes stub, guint64 address)
{
  const guint32 adrp = fp_bytes_take_32 (&stub), ldr = fp_bytes_take_32 (&stub);
  const guint64 pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), sign = 1 << 20;

  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
    return 0;
  return (((address >> 12) + (pages ^ sign) - sign) << 12) + (guint64)(ldr >> 10 & 0xfff) * 8;
}

static void
add_stubs (Stubs *self, const char *section_name, gboolean is_x86)
{
  Elf_Scn *section = fp_elf_find_section (self->elf, section_name);
  const Elf_Data *data = elf_rawdata (section, NULL);
  GElf_Shdr header;

  if (data == NULL || data->d_buf == NULL || gelf_getshdr (section, &header) == NULL)
    return;

  const FpBytes code = { data->d_buf, data->d_size, G_BYTE_ORDER == G_BIG_ENDIAN };
  const gsize size = is_x86 && header.sh_entsize == 8 ? 8 : STUB_SIZE;
  /* AArch64's stubs grow with the options of the linker. */
  for (gsize at = 0; at < code.left; at += is_x86 ? size : 4)
    {
      const guint64 slot = (is_x86 ? find_slot_x86 : find_slot_aarch64) (
          fp_bytes_get_part (code, at, size), header.sh_addr + at);
      const guint32 index = fp_index_lookup (&self->name_by_slot, slot, 0);

      if (index == FP_NONE || self->names->pdata[index] == NULL)
        continue;

      g_autofree char *name = g_strconcat (self->names->pdata[index], "@plt", NULL);
      fp_symbol_table_add (self->table, &(FpSymbol){ header.sh_addr + at, size, .name = name });
    }
}

FpSymbolTable *
fp_plt_read_stubs (const FpElf *code)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  Stubs self = { code, fp_symbol_table_new (), names };
  const guint machine = fp_elf_get_machine (code);

  if (machine == EM_X86_64 || machine == EM_AARCH64)
    {
      add_slots (&self, ".rela.plt");
      add_slots (&self, ".rela.dyn");
      add_stubs (&self, ".plt", machine == EM_X86_64);
      add_stubs (&self, ".plt.sec", machine == EM_X86_64);
      add_stubs (&self, ".plt.got", machine == EM_X86_64);
    }
  fp_index_clear (&self.name_by_slot);
  fp_symbol_table_seal (self.table);
  return self.table;
}
