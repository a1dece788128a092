/* All that the rest of Flamepath knows of a format. Each reader defines one of these, and
 * load/fp-formats.c has a row for it. */
#pragma once

#include "base/fp-advice.h"
#include "base/fp-input.h"
#include "readers/fp-event-source.h"
#include "readers/fp-read-context.h"

typedef enum
{
  FP_CONFIDENCE_NONE,
  FP_CONFIDENCE_POSSIBLE, /* other files look like this too: read only if the user names it */
  FP_CONFIDENCE_LIKELY,   /* also read from a folder that holds nothing surer */
  FP_CONFIDENCE_CERTAIN,
} FpConfidence;

typedef enum
{
  FP_GIVES_PACKETS = 1 << 0, /* from which the clocks of its hosts are corrected */
  FP_GIVES_FILES = 1 << 1,   /* it only unpacks, and adds to the context's `archives` */
  FP_GIVES_NAMES = 1 << 2,   /* it applies symbols as it reads, so new ones need another read */
} FpGives;

struct FpInputFormat
{
  const char *name;
  FpGives gives;

  /* A format of single files has these two. For `head`, see fp_input_peek(). `read` goes on until
   * the input ends. Its caller deals with an early end (damage, cancellation), and puts the file's
   * name before an error. */
  FpConfidence (*probe) (const char *head, gsize length);
  gboolean (*read) (FpReadContext *context, FpInput *input, GError **error);

  /* A format of folders has these two instead, which get all of its folders at once. */
  gboolean (*read_folders) (FpReadContext *context, const GPtrArray *folders, GError **error);
  /* Gives each host's builder only what places it in time: its start, its end if `needs_end`, and
   * its packets if there are several hosts. Returns the size of the traces in bytes. */
  gsize (*outline) (FpReadContext *context, const GPtrArray *folders, gboolean needs_end);

  /* Optional, for traces that are known by their names. Appends the path of each one at or below
   * `path`. Finding none is no error. */
  gboolean (*find) (FpReadContext *context, const char *path, GPtrArray *found, GError **error);

  /* Optional. Reads again the paths that the reader gave to fp_builder_add_origin(). */
  FpEventSourceOpen open_events;

  /* Optional. What to say of a recording that has neither calls nor samples. */
  FpAdvice no_stacks;
};

/* Whether any of the recording's hosts was read from a format that gives `what`. */
gboolean fp_recording_format_gives (const FpRecording *recording, FpGives what);

/* For a recording that has neither calls nor samples. */
const FpAdvice *fp_recording_advise_on_stacks (const FpRecording *recording);
