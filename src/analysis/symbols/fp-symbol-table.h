/* Ranges of addresses with names, whatever file they came from. Add, seal, then look up. */
#pragma once

#include "base/fp-base.h"

typedef struct FpSymbolTable FpSymbolTable;

/* In rising order of preference among the names of one address. */
typedef enum
{
  FP_SYMBOL_WEAK,
  FP_SYMBOL_LOCAL,
  FP_SYMBOL_GLOBAL
} FpSymbolBinding;

typedef struct
{
  guint64 start;
  guint64 size; /* 0 where unknown: it then reaches to the next symbol, or to `limit` */
  guint64 limit;
  const char *name;   /* NULL for data, which only ends the symbol before it */
  const char *module; /* of the kernel, as "[ext4]", or NULL */
  const char *file;   /* where `nm -l` says that it is defined, or NULL */
  guint32 line;
  FpSymbolBinding binding;
} FpSymbol;

FpSymbolTable *fp_symbol_table_new (void);
void fp_symbol_table_free (FpSymbolTable *table);

/* Copies the strings. Among equally good names of one address, the last added wins. */
void fp_symbol_table_add (FpSymbolTable *table, const FpSymbol *symbol);
void fp_symbol_table_seal (FpSymbolTable *table);

/* The symbol that covers `address` and starts highest, or NULL. */
const FpSymbol *fp_symbol_table_find (const FpSymbolTable *table, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpSymbolTable, fp_symbol_table_free)
