#include "readers/ctf/fp-ctf-decoder.h"
#include "readers/ctf/fp-ctf-folder.h"
#include "readers/ctf/fp-ctf-reader.h"

void
fp_ctf_survey (FpReadContext *context, const GPtrArray *folders, FpSurvey *survey)
{
  g_autofree const char **paths = g_new0 (const char *, folders->len + 1);

  for (guint i = 0; i < folders->len; i++)
    paths[i] = folders->pdata[i];

  g_autoptr (FpCtfDecoder) decoder = fp_ctf_decoder_open (context, paths, FALSE);
  const FpRange range = fp_ctf_decoder_measure (decoder, TRUE);

  *survey
      = range.from <= range.to ? (FpSurvey){ .is_timed = TRUE, .range = range } : (FpSurvey){ 0 };
  for (guint i = 0; i < decoder->folders->len; i++)
    survey->n_bytes += ((const FpCtfFolder *)decoder->folders->pdata[i])->n_bytes;
}
