/* From paths to a recording. These block: the window calls them on a worker. */
#pragma once

#include "base/fp-progress.h"
#include "model/fp-recording.h"
#include "readers/fp-input-format.h"
#include "symbols/fp-symbols.h"
#include "sync/fp-synchronize.h"

typedef struct
{
  const char *const *paths; /* NULL-terminated */
  /* Besides these, a `sysroot` folder or `kallsyms` file inside a path is used unasked. */
  FpSymbolOptions symbols;
  FpSyncOptions sync;
  FpReadOptions read;
} FpLoadOptions;

FpRecording *fp_load (const FpLoadOptions *options,
                      FpProgress *progress,
                      GCancellable *cancellable,
                      GError **error);

/* What is known of some folders of traces before they are loaded. */
typedef struct
{
  gsize n_bytes;
  gboolean is_timed;
  FpRange range; /* from the first event to the last, on the reference clock */
} FpSurvey;

/* Reads little, unless there are clocks to correct or a trace needs libbabeltrace2. */
gboolean fp_load_survey (const FpLoadOptions *options,
                         FpSurvey *survey,
                         GCancellable *cancellable,
                         GError **error);

/* The same captures, named with other symbol options. It reads no trace again. */
FpRecording *fp_load_symbols (const FpRecording *recording,
                              const FpLoadOptions *options,
                              GCancellable *cancellable,
                              GError **error);

/* The same captures, on other clocks. It reads no trace again, and thread ids stay. */
FpRecording *fp_load_clocks (const FpRecording *recording,
                             const FpSyncOptions *options,
                             GCancellable *cancellable,
                             GError **error);

/* Adds traces. `recording` was made of the first `n_read` of the options' paths, which are read
 * again only if a new path holds more of one of its hosts. */
FpRecording *fp_load_more (const FpRecording *recording,
                           const FpLoadOptions *options,
                           guint n_read,
                           FpProgress *progress,
                           GCancellable *cancellable,
                           GError **error);

/* The last step of a load: names the functions, and corrects the clocks unless `parts` has a
 * `sync`. */
FpRecording *fp_load_join (FpRecordingParts parts,
                           const FpLoadOptions *options,
                           GCancellable *cancellable,
                           GError **error);
