/* Names for the code that JITs generate, from their jitdump files and perf maps. */
#pragma once

#include "readers/perf/data/fp-perf-binaries.h"

typedef struct FpPerfGenerated FpPerfGenerated;

/* `data_path` is that of the perf.data, or NULL. All must outlast the result. */
FpPerfGenerated *fp_perf_generated_new (const FpPerfMetadata *metadata,
                                        const FpSymbolOptions *options,
                                        const char *data_path,
                                        GCancellable *cancellable);
void fp_perf_generated_free (FpPerfGenerated *self);

/* A JIT announces its jitdump by mapping it. Any other path is ignored. */
void fp_perf_generated_add_mapping (FpPerfGenerated *self, gint64 pid, const char *path);

/* Or NULL. Ask in order of time. A map that was given, or lies in a sysroot, is left for
 * fp_symbols_resolve(). */
const char *fp_perf_generated_find (FpPerfGenerated *self, const FpPerfPlace *place, FpTime time);
