/* Where functions are declared and inlined, from DWARF. Only the compilation units asked about are
 * read. */
#pragma once

#include <glib.h>
#include <libelf.h>

typedef struct FpSourceLines FpSourceLines;

/* NULL if `elf`, which must outlive the result, has no debug information. */
FpSourceLines *fp_source_lines_new (Elf *elf);
void fp_source_lines_free (FpSourceLines *lines);

/* The source file of the function that starts at `address`, or NULL. */
char *fp_source_lines_find (FpSourceLines *lines, guint64 address, guint32 *line);

/* See fp_elf_find_inlined(). */
void fp_source_lines_find_inlined (FpSourceLines *lines, guint64 address, GPtrArray *symbols);
