#include "load/fp-load.h"
#include "readers/ctf/fp-ctf-decoder.h"
#include "readers/ctf/fp-ctf-folder.h"
#include "readers/ctf/fp-ctf-reader.h"

gboolean
fp_load_survey (const FpLoadOptions *options,
                FpSurvey *survey,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  FpReadContext context = { cancellable, .warnings = warnings, .options = options->read };

  for (gsize i = 0; options->paths[i] != NULL; i++)
    if (!fp_ctf_find_traces (&context, options->paths[i], paths, error))
      return FALSE;
  g_ptr_array_add (paths, NULL);

  g_autoptr (FpCtfDecoder) decoder
      = fp_ctf_decoder_open (&context, (const char *const *)paths->pdata, FALSE);
  const FpRange range = fp_ctf_decoder_measure (decoder, TRUE);

  *survey
      = range.from <= range.to ? (FpSurvey){ .is_timed = TRUE, .range = range } : (FpSurvey){ 0 };
  for (guint i = 0; i < decoder->folders->len; i++)
    survey->n_bytes += ((const FpCtfFolder *)decoder->folders->pdata[i])->n_bytes;
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
