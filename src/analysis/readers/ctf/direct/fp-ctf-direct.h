/* The decoder that reads what LTTng and perf write, in this process and on every core. */
#pragma once

#include "readers/ctf/fp-ctf-folder.h"
#include "readers/ctf/fp-ctf-stream.h"
#include "readers/fp-read-context.h"

typedef struct FpCtfDirect FpCtfDirect;

FpCtfDirect *fp_ctf_direct_new (const FpReadContext *context);
void fp_ctf_direct_free (FpCtfDirect *direct);

/* Fails, saying where but not in which file, if its metadata is not covered, or with
 * FP_CTF_HOPELESS_ERROR if that is of no use to libbabeltrace2 either. Add the
 * chunks of one trace with the longest metadata first, as that then serves for all. `folder` must
 * outlast the decoder. */
gboolean fp_ctf_direct_add_folder (FpCtfDirect *direct, const FpCtfFolder *folder, GError **error);

/* Fails only for hopeless metadata. */
gboolean fp_ctf_check_metadata (const FpCtfFolder *folder, GError **error);

/* Finds the packets. The rest is as for fp_ctf_babeltrace_open(). */
void fp_ctf_direct_open (FpCtfDirect *direct,
                         gboolean with_all_fields,
                         GPtrArray *streams,
                         GPtrArray *problems);

/* The time of the stream's last event, or FP_TIME_MIN. It reads little more than the last packet.
 */
FpTime fp_ctf_direct_find_end (const FpCtfStream *stream);
