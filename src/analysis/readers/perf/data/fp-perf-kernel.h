/* Names for the kernel's addresses, from no other kernel than the one that was traced. */
#pragma once

#include "readers/perf/data/fp-perf-binaries.h"

typedef struct FpPerfKernel FpPerfKernel;

/* All must outlast the result. */
FpPerfKernel *fp_perf_kernel_new (const FpPerfMetadata *metadata,
                                  const FpSymbolOptions *options,
                                  GCancellable *cancellable);
void fp_perf_kernel_free (FpPerfKernel *self);

/* perf calls the kernel's own mapping "[kernel.kallsyms]_text", and gives the address of that
 * symbol as its offset. `build_id` may be NULL. */
void fp_perf_kernel_add_mapping (FpPerfKernel *self,
                                 const char *name,
                                 guint64 offset,
                                 const char *build_id);

/* Takes the body of a PERF_RECORD_KSYMBOL, which announces generated code such as BPF. */
void fp_perf_kernel_add_symbol (FpPerfKernel *self, FpBytes body);

/* Fills only the name and the module, or fails. A kallsyms that was given, or lies in the trace's
 * folder, is left for fp_symbols_resolve(). */
gboolean fp_perf_kernel_find (FpPerfKernel *self, guint64 address, FpSymbol *found);
