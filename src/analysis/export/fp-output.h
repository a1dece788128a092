/* Text on its way to a stream: append to `text`, and drain it now and then. */
#pragma once

#include "base/fp-base.h"

typedef struct
{
  GString *text;
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error; /* the first; what follows it is dropped */
} FpOutput;

void fp_output_init (FpOutput *output, GOutputStream *stream, GCancellable *cancellable);
void fp_output_clear (FpOutput *output);

/* Writes `text` out if it has grown large. Returns FALSE once writing has failed. */
gboolean fp_output_drain (FpOutput *output);

/* Writes the rest, and leaves the stream open. */
gboolean fp_output_finish (FpOutput *output, GError **error);

typedef gboolean (*FpWriteFunc) (GOutputStream *stream,
                                 gpointer user_data,
                                 GCancellable *cancellable,
                                 GError **error);

/* Replaces the file only if all went well, and otherwise leaves nothing behind. */
gboolean fp_write_file (
    GFile *file, FpWriteFunc write, gpointer user_data, GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpOutput, fp_output_clear)
