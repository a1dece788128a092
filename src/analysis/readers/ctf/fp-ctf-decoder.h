/* Opens traces with the direct decoder, and gives libbabeltrace2 those that it does not cover. */
#pragma once

#include "readers/ctf/fp-ctf-stream.h"
#include "readers/fp-read-context.h"

typedef struct FpCtfBabeltrace FpCtfBabeltrace;
typedef struct FpCtfDirect FpCtfDirect;

typedef struct
{
  GPtrArray *streams;  /* of FpCtfStream */
  GPtrArray *problems; /* a sentence for each file that cannot be read */

  GPtrArray *folders;
  FpCtfDirect *direct;
  FpCtfBabeltrace *babeltrace;
} FpCtfDecoder;

/* `paths` are the traces' folders. `with_all_fields` adds what fp-ctf-fields.h describes. */
FpCtfDecoder *
fp_ctf_decoder_open (FpReadContext *context, const char *const *paths, gboolean with_all_fields);
void fp_ctf_decoder_free (FpCtfDecoder *decoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfDecoder, fp_ctf_decoder_free)
