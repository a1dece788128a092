/* A file of symbols, whose kind is told by its content. */
#pragma once

#include "model/fp-functions.h"
#include "symbols/fp-elf.h"

typedef enum
{
  FP_SYMBOL_FILE_NM,       /* one binary's own addresses */
  FP_SYMBOL_FILE_ELF,      /* likewise */
  FP_SYMBOL_FILE_PERF_MAP, /* addresses as a process saw them */
  FP_SYMBOL_FILE_KERNEL,
} FpSymbolFileKind;

typedef struct
{
  char *path;
  FpSymbolFileKind kind;
  FpElf *elf;           /* either this, */
  FpSymbolTable *table; /* or this */
  gint64 pid;           /* the only process that it serves, or -1 */
  gboolean is_claimed;  /* it is known whose symbols these are */
} FpSymbolFile;

/* Warns in `functions` of lines that it cannot use. */
FpSymbolFile *fp_symbol_file_load (const char *path,
                                   FpFunctions *functions,
                                   GCancellable *cancellable,
                                   GError **error);
void fp_symbol_file_free (FpSymbolFile *file);

const FpSymbolTable *fp_symbol_file_get_table (const FpSymbolFile *file);

/* Whether it is called "prog", "prog.nm", "prog.sym.gz" or the like, for a binary "/bin/prog". */
gboolean fp_symbol_file_is_named_after (const FpSymbolFile *file, const char *binary_path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpSymbolFile, fp_symbol_file_free)
