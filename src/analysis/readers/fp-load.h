/* From paths to a recording. These block: the window calls them on a worker. */
#pragma once

#include "base/fp-progress.h"
#include "model/fp-recording.h"
#include "symbols/fp-symbols.h"

typedef struct
{
  const char *const *paths; /* NULL-terminated */
  /* Besides these, a `sysroot` folder or `kallsyms` file inside a path is used unasked. */
  FpSymbolOptions symbols;
} FpLoadOptions;

FpRecording *fp_load (const FpLoadOptions *options,
                      FpProgress *progress,
                      GCancellable *cancellable,
                      GError **error);

/* The same captures, named with other symbol options. It reads no trace again. */
FpRecording *fp_load_symbols (const FpRecording *recording,
                              const FpLoadOptions *options,
                              GCancellable *cancellable,
                              GError **error);
