/* Keeps output from replacing input. It compares files by identity, so no link gets past it. */
#pragma once

#include "model/fp-recording.h"

/* Fails if `path` is a file that the recording was made from or that lies in one of its folders,
 * one of its binaries, symbol files or sources, the user's event types, or `also_read`, which may
 * be NULL. An earlier export that only lies in one of the folders may be replaced. It blocks. */
gboolean fp_check_overwrite (const char *path,
                             const FpRecording *recording,
                             const char *also_read,
                             GError **error);
