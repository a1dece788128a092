/* One ELF file: a program, a library or a separate debug file. */
#pragma once

#include "symbols/fp-symbol-table.h"

#include <libelf.h>

typedef struct FpElf FpElf;

/* Opens only regular files. The error is G_FILE_ERROR_NOENT where there is none, and its message
 * is the cause alone. */
FpElf *fp_elf_open (const char *path, GError **error);

/* The code that this machine's kernel maps into each process, or NULL. */
FpElf *fp_elf_open_vdso (void);
FpElf *fp_elf_ref (FpElf *elf);
void fp_elf_unref (FpElf *elf);

const char *fp_elf_get_path (const FpElf *elf);
Elf *fp_elf_get_handle (const FpElf *elf);
guint fp_elf_get_machine (const FpElf *elf);

/* NULL unless the file holds its contents. */
Elf_Scn *fp_elf_find_section (const FpElf *elf, const char *name);

/* In lower-case hexadecimal, or NULL. */
const char *fp_elf_get_build_id (const FpElf *elf);
gboolean fp_elf_has_build_id (const FpElf *elf, const char *build_id);

/* The name of its separate debug file, or NULL. */
const char *fp_elf_get_debug_link (const FpElf *elf);

/* Whether `debug` has the checksum that the debug link asks for. */
gboolean fp_elf_links_to (const FpElf *elf, const FpElf *debug);

/* Whether it lists at most the functions that it exports. */
gboolean fp_elf_is_stripped (const FpElf *elf);
gboolean fp_elf_has_debug_info (const FpElf *elf);

/* Unlike a separate debug file. The next two need such a file. */
gboolean fp_elf_has_code (const FpElf *elf);

/* The address of the code at an offset in the file, or FP_NO_ADDRESS. */
guint64 fp_elf_find_address (const FpElf *elf, guint64 offset);

/* Where its functions begin and end, even if it is stripped. Their names are empty. */
FpSymbolTable *fp_elf_read_bounds (const FpElf *elf);

const FpSymbolTable *fp_elf_get_symbols (FpElf *elf);

/* The source file of the function that starts at `address`, or NULL. */
char *fp_elf_find_source (FpElf *elf, guint64 address, guint32 *line);

/* The symbols of the functions that were inlined at `address`, innermost first, which are appended
 * to `symbols` and last as long as `elf`. */
void fp_elf_find_inlined (FpElf *elf, guint64 address, GPtrArray *symbols);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpElf, fp_elf_unref)
