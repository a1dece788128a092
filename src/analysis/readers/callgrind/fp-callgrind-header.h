/* What the "KEY: VALUE" lines of a Callgrind file say about the costs that follow them. */
#pragma once

#include "model/fp-builder.h"
#include "readers/callgrind/fp-callgrind-names.h"

#define FP_CALLGRIND_MAX_COLUMNS 200

typedef struct
{
  FpBuilder *builder;

  /* The habits of its creator. */
  FpDecoration decoration;
  gboolean is_own; /* Flamepath wrote it */
  gboolean counts_calls;
  gboolean ends_with_total;
  gboolean ends_every_line; /* with a newline, the last one too */

  gint64 pid, tid; /* or -1 */
  FpNameId command;
  guint16 types[FP_CALLGRIND_MAX_COLUMNS];
  guint n_types;
  guint n_positions;
  guint line_position; /* which of them is the line, or FP_NONE */
} FpCallgrindHeader;

void fp_callgrind_header_init (FpCallgrindHeader *self, FpBuilder *builder, const char *file_name);

/* Forgets what holds for one part only. */
void fp_callgrind_header_begin_part (FpCallgrindHeader *self);

/* Returns whether the key is known, and sets `error` for a value that makes the file unreadable.
 * It changes `value`. */
gboolean
fp_callgrind_header_read (FpCallgrindHeader *self, const char *key, char *value, GError **error);
