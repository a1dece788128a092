/* What every reader is given: the builders of the hosts so far, and the state of the load. */
#pragma once

#include "base/fp-progress.h"
#include "model/fp-builder.h"
#include "readers/fp-read-options.h"
#include "symbols/fp-symbols.h"

typedef struct
{
  GCancellable *cancellable;
  FpProgress *progress; /* in bytes of input */
  GPtrArray *builders;
  GPtrArray *warnings;
  const FpSymbolOptions *symbols; /* for a reader that names addresses itself, or NULL */
  FpReadOptions options;
  GPtrArray *archives;         /* an FpTempFolder for each that was unpacked */
  const FpInputFormat *format; /* the one that is being read */
} FpReadContext;

/* The same host name and boot give the same builder. Either may be NULL where unknown. */
FpBuilder *
fp_read_context_get_builder (FpReadContext *context, const char *host, const char *boot_id);

/* A builder for one file alone, whose ids and clock are shared with no other. `host` may be NULL.
 */
FpBuilder *fp_read_context_add_builder (FpReadContext *context, const char *host);

/* The one builder for all inputs that have no times. */
FpBuilder *fp_read_context_get_untimed_builder (FpReadContext *context);

/* For a problem that belongs to no host, such as a trace that could not be opened. */
void fp_read_context_warn (FpReadContext *context, const char *format, ...) G_GNUC_PRINTF (2, 3);
