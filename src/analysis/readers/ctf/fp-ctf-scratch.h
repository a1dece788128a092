/* libbabeltrace2 refuses a whole trace for one bad file. To read the rest, it is shown temporary
 * folders that hold a part of the trace. */
#pragma once

#include "readers/ctf/fp-ctf-folder.h"

/* A zeroed one is empty. */
typedef struct
{
  GSList *folders; /* of FpTempFolder */
} FpCtfScratch;

/* Removes everything that was made. */
void fp_ctf_scratch_clear (FpCtfScratch *scratch);

/* Returns a folder with links to the metadata and to `stream_path`, which may be NULL. */
const char *fp_ctf_scratch_link (FpCtfScratch *scratch,
                                 const FpCtfFolder *folder,
                                 const char *stream_path,
                                 GError **error);

/* Likewise, with a copy of the stream's first `size` bytes. */
const char *fp_ctf_scratch_copy (FpCtfScratch *scratch,
                                 const FpCtfFolder *folder,
                                 const char *stream_path,
                                 gsize size,
                                 GCancellable *cancellable,
                                 GError **error);

/* Where the last whole packet of a damaged stream may end, the latest first: after the padding of
 * its last data, or where the last packet begins. Either is 0 if there is no such place. */
gboolean fp_ctf_guess_stream_ends (const char *stream_path,
                                   gsize ends[2],
                                   GCancellable *cancellable,
                                   GError **error);
