/* Gives names and source lines to the addresses in captures. */
#pragma once

#include "model/fp-functions.h"

/* The binary of the kernel's own functions. */
#define FP_KERNEL_BINARY "[kernel]"

typedef struct
{
  const char *const *sysroots;     /* folders to search first; NULL-terminated, or NULL */
  const char *const *symbol_files; /* nm output, perf maps, kallsyms or binaries; likewise */
  const char *const *found_files;  /* more of them, which nobody asked for: a bad one only warns */
} FpSymbolOptions;

/* Binds every frame. Fails only if cancelled or if one of the symbol files cannot be used. */
FpFunctions *fp_symbols_resolve (FpCapture *const *captures,
                                 guint n_captures,
                                 const FpSymbolOptions *options,
                                 GCancellable *cancellable,
                                 GError **error);
