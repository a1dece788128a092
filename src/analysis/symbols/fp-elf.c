/* This uses libelf and libdw without libdwfl, whose own search for files can reach a debuginfod
 * server. */
#include "config.h"

#include "symbols/fp-elf.h"

#include "symbols/fp-eh-frame.h"
#include "symbols/fp-source-lines.h"
#include "symbols/fp-unpack.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <glib/gi18n-lib.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

struct FpElf
{
  char *path;
  int fd;      /* or -1 */
  char *image; /* of one that is in no file */
  Elf *handle;
  char *build_id;
  FpSymbolTable *symbols; /* read when first wanted, like `lines` */
  FpSourceLines *lines;
  gboolean has_read_lines;
};

static void
clear_elf (gpointer data)
{
  FpElf *elf = data;
  g_clear_pointer (&elf->lines, fp_source_lines_free);
  g_clear_pointer (&elf->symbols, fp_symbol_table_free);
  elf_end (elf->handle);
  if (elf->fd >= 0)
    close (elf->fd);
  g_free (elf->image);
  g_free (elf->build_id);
  g_free (elf->path);
}

FpElf *
fp_elf_ref (FpElf *elf)
{
  return g_rc_box_acquire (elf);
}

void
fp_elf_unref (FpElf *elf)
{
  g_rc_box_release_full (elf, clear_elf);
}

static char *
read_build_id (Elf *handle)
{
  const void *bytes;
  const gssize length = dwelf_elf_gnu_build_id (handle, &bytes);
  if (length <= 0)
    return NULL;

  GString *text = g_string_new (NULL);
  for (gssize i = 0; i < length; i++)
    g_string_append_printf (text, "%02x", ((const guint8 *)bytes)[i]);
  return g_string_free (text, FALSE);
}

static gboolean
is_whole (Elf *handle)
{
  GElf_Ehdr header;
  size_t n_sections;
  return elf_kind (handle) == ELF_K_ELF && gelf_getehdr (handle, &header) != NULL
         && elf_getshdrnum (handle, &n_sections) == 0 && (n_sections > 0 || header.e_shoff == 0);
}

FpElf *
fp_elf_open (const char *path, GError **error)
{
  const int fd = g_file_test (path, G_FILE_TEST_IS_REGULAR)
                     ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                     : (errno = ENOENT, -1);
  if (fd < 0)
    {
      const int code = errno;
      g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (code), g_strerror (code));
      return NULL;
    }

  g_autoptr (FpElf) elf = g_rc_box_new0 (FpElf);
  elf_version (EV_CURRENT);
  elf->fd = fd;
  elf->path = g_strdup (path);
  elf->handle = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  if (!is_whole (elf->handle))
    {
      g_set_error_literal (error, FP_ERROR, FP_ERROR_INPUT,
                           _ ("It is not an ELF binary, or it is cut short"));
      return NULL;
    }
  elf->build_id = read_build_id (elf->handle);
  /* A trace can name more files than may be open. libdw finds shared debug information from the
   * descriptor. */
  if (fp_elf_find_section (elf, ".gnu_debugaltlink") == NULL
      && elf_cntl (elf->handle, ELF_C_FDREAD) == 0)
    {
      close (elf->fd);
      elf->fd = -1;
    }
  return g_steal_pointer (&elf);
}

FpElf *
fp_elf_open_vdso (void)
{
  const ElfW (Ehdr) *header = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));

  if (header == NULL)
    return NULL;

  const gsize size = header->e_shoff + (gsize)header->e_shnum * header->e_shentsize;
  g_autoptr (FpElf) elf = g_rc_box_new0 (FpElf);
  elf_version (EV_CURRENT);
  elf->fd = -1;
  elf->path = g_strdup ("[vdso]");
  elf->image = g_memdup2 (header, size);
  elf->handle = elf_memory (elf->image, size);
  if (!is_whole (elf->handle))
    return NULL;
  elf->build_id = read_build_id (elf->handle);
  return g_steal_pointer (&elf);
}

Elf *
fp_elf_get_handle (const FpElf *elf)
{
  return elf->handle;
}

guint
fp_elf_get_machine (const FpElf *elf)
{
  GElf_Ehdr header;
  return gelf_getehdr (elf->handle, &header) != NULL ? header.e_machine : EM_NONE;
}

const char *
fp_elf_get_path (const FpElf *elf)
{
  return elf->path;
}

const char *
fp_elf_get_build_id (const FpElf *elf)
{
  return elf->build_id;
}

gboolean
fp_elf_has_build_id (const FpElf *elf, const char *build_id)
{
  if (elf->build_id == NULL || !g_str_has_prefix (build_id, elf->build_id))
    return FALSE;

  /* perf pads a short id with zeros. */
  const char *rest = build_id + strlen (elf->build_id);
  return rest[strspn (rest, "0")] == '\0';
}

const char *
fp_elf_get_debug_link (const FpElf *elf)
{
  GElf_Word checksum;
  return dwelf_elf_gnu_debuglink (elf->handle, &checksum);
}

gboolean
fp_elf_links_to (const FpElf *elf, const FpElf *debug)
{
  GElf_Word checksum;
  size_t size;
  const char *bytes = elf_rawfile (debug->handle, &size);
  return bytes != NULL && dwelf_elf_gnu_debuglink (elf->handle, &checksum) != NULL
         && crc32_z (0, (const Bytef *)bytes, size) == checksum;
}

static Elf_Scn *
find_section (Elf *handle, const char *name)
{
  size_t names;
  if (elf_getshdrstrndx (handle, &names) != 0)
    return NULL;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (handle, section)) != NULL;)
    {
      GElf_Shdr header;
      if (gelf_getshdr (section, &header) != NULL && header.sh_type != SHT_NOBITS
          && g_strcmp0 (elf_strptr (handle, names, header.sh_name), name) == 0)
        return section;
    }
  return NULL;
}

Elf_Scn *
fp_elf_find_section (const FpElf *elf, const char *name)
{
  return find_section (elf->handle, name);
}

gboolean
fp_elf_is_stripped (const FpElf *elf)
{
  return find_section (elf->handle, ".symtab") == NULL;
}

gboolean
fp_elf_has_debug_info (const FpElf *elf)
{
  return find_section (elf->handle, ".debug_info") != NULL
         || find_section (elf->handle, ".zdebug_info") != NULL;
}

gboolean
fp_elf_has_code (const FpElf *elf)
{
  return find_section (elf->handle, ".text") != NULL;
}

guint64
fp_elf_find_address (const FpElf *elf, guint64 offset)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (elf->handle, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0
        && offset - segment.p_offset < segment.p_filesz)
      return offset - segment.p_offset + segment.p_vaddr;

  /* The files that `perf inject --jit` makes may have no segments. */
  GElf_Shdr text;
  if (gelf_getphdr (elf->handle, 0, &segment) == NULL
      && gelf_getshdr (find_section (elf->handle, ".text"), &text) != NULL
      && offset - text.sh_offset < text.sh_size)
    return offset - text.sh_offset + text.sh_addr;
  return FP_NO_ADDRESS;
}

FpSymbolTable *
fp_elf_read_bounds (const FpElf *elf)
{
  FpSymbolTable *bounds = fp_symbol_table_new ();

  fp_eh_frame_add_functions (bounds, elf->handle, find_section (elf->handle, ".eh_frame"));
  fp_symbol_table_seal (bounds);
  return bounds;
}

static void
add_symbol (
    FpSymbolTable *table, Elf *handle, const GElf_Sym *entry, const char *name, gboolean is_arm)
{
  const int type = GELF_ST_TYPE (entry->st_info), binding = GELF_ST_BIND (entry->st_info);
  GElf_Shdr section;

  if (name == NULL || *name == '\0'
      || (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE)
      || (type == STT_NOTYPE && binding == STB_LOCAL)
      || gelf_getshdr (elf_getscn (handle, entry->st_shndx), &section) == NULL
      || (section.sh_flags & SHF_EXECINSTR) == 0)
    return;

  g_autofree char *unversioned = g_strndup (name, strcspn (name, "@"));
  const FpSymbol symbol = {
    .start = is_arm ? entry->st_value & ~(guint64)1 : entry->st_value, /* the bit means Thumb */
    .size = entry->st_size,
    .limit = section.sh_addr + section.sh_size,
    .name = unversioned,
    .binding = binding == STB_LOCAL  ? FP_SYMBOL_LOCAL
               : binding == STB_WEAK ? FP_SYMBOL_WEAK
                                     : FP_SYMBOL_GLOBAL,
  };
  fp_symbol_table_add (table, &symbol);
}

static void
add_symbols (FpSymbolTable *table, Elf *handle, const char *section_name)
{
  Elf_Scn *section = find_section (handle, section_name);
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Ehdr file;
  GElf_Shdr header;
  GElf_Sym entry;

  if (data == NULL || gelf_getshdr (section, &header) == NULL
      || gelf_getehdr (handle, &file) == NULL)
    return;
  for (int i = 0; gelf_getsym (data, i, &entry) != NULL; i++)
    add_symbol (table, handle, &entry, elf_strptr (handle, header.sh_link, entry.st_name),
                file.e_machine == EM_ARM);
}

/* Fedora's stripped binaries keep their other symbols in a compressed ELF file inside. */
static void
add_mini_debug_info (FpSymbolTable *table, Elf *handle)
{
  const Elf_Data *data = elf_getdata (find_section (handle, ".gnu_debugdata"), NULL);
  gsize size;
  g_autofree char *image
      = data != NULL ? fp_unpack_data (data->d_buf, data->d_size, &size, NULL) : NULL;
  if (image == NULL)
    return;

  Elf *inner = elf_memory (image, size);
  add_symbols (table, inner, ".symtab");
  elf_end (inner);
}

const FpSymbolTable *
fp_elf_get_symbols (FpElf *elf)
{
  if (elf->symbols == NULL)
    {
      elf->symbols = fp_symbol_table_new ();
      add_symbols (elf->symbols, elf->handle, ".dynsym");
      add_symbols (elf->symbols, elf->handle, ".symtab");
      add_mini_debug_info (elf->symbols, elf->handle);
      fp_symbol_table_seal (elf->symbols);
    }
  return elf->symbols;
}

static gboolean
has_lines (FpElf *elf)
{
  if (!elf->has_read_lines)
    elf->lines = fp_source_lines_new (elf->handle);
  elf->has_read_lines = TRUE;
  return elf->lines != NULL;
}

char *
fp_elf_find_source (FpElf *elf, guint64 address, guint32 *line)
{
  return has_lines (elf) ? fp_source_lines_find (elf->lines, address, line) : NULL;
}

void
fp_elf_find_inlined (FpElf *elf, guint64 address, GPtrArray *symbols)
{
  if (has_lines (elf))
    fp_source_lines_find_inlined (elf->lines, address, symbols);
}
