#include "config.h"

#include "load/fp-formats.h"

#include "load/fp-archive.h"
#include "load/fp-foreign-formats.h"
#include "readers/callgrind/fp-callgrind-reader.h"
#include "readers/chrome/fp-chrome-reader.h"
#include "readers/ctf/fp-ctf-reader.h"
#include "readers/fp-message-list.h"
#include "readers/ftrace/fp-ftrace.h"
#include "readers/perf/data/fp-perf-data.h"
#include "readers/perf/fp-perf-script.h"
#include "readers/text/fp-folded.h"
#include "readers/text/fp-text-reader.h"

#include <glib/gi18n-lib.h>

/* Where two find something in one folder, or are equally sure of a file, the earlier wins. */
const FpInputFormat *const fp_formats[] = {
  &fp_ctf_format,          &fp_archive_format,
  &fp_perf_data_format,    &fp_chrome_format,
  &fp_message_list_format, &fp_callgrind_format,
  &fp_ftrace_format,       &fp_perf_script_format,
  &fp_folded_format,       NULL,
};

const FpInputFormat *
fp_formats_detect (const FpInput *input, FpConfidence *confidence)
{
  const FpInputFormat *best = NULL;
  gsize length;
  const char *head = fp_input_peek (input, &length);

  *confidence = FP_CONFIDENCE_NONE;
  for (gsize i = 0; fp_formats[i] != NULL && *confidence < FP_CONFIDENCE_CERTAIN; i++)
    {
      const FpConfidence own
          = fp_formats[i]->probe != NULL ? fp_formats[i]->probe (head, length) : FP_CONFIDENCE_NONE;

      if (own > *confidence)
        {
          *confidence = own;
          best = fp_formats[i];
        }
    }
  return best;
}

static gboolean
read_input (FpReadContext *context, FpInput *input, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GError) early_end = NULL;
  const gboolean has_read = context->format->read (context, input, &failure);

  if (fp_input_check (input, &early_end))
    {
      if (!has_read)
        g_propagate_error (error, g_steal_pointer (&failure));
      return has_read;
    }
  if (!has_read || fp_read_is_abandoned (input))
    {
      g_propagate_error (error, g_steal_pointer (&early_end));
      return FALSE;
    }
  fp_read_context_warn (context, _ ("Only the start of %s could be read. %s."),
                        fp_input_get_name (input), early_end->message);
  return TRUE;
}

static void
refuse (const FpInput *input, GError **error)
{
  const char *name = fp_input_get_name (input);
  gsize length;
  const char *head = fp_input_peek (input, &length);

  if (length == 0)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("“%s” is empty"), name);
  else if (strlen (head) == length && !fp_text_reader_check_line_ends (input, error))
    g_prefix_error (error, "%s: ", name);
  else
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                 _ ("“%s” is not in a format that Flamepath reads"), name);
}

gboolean
fp_formats_read_file (FpReadContext *context, const char *path, GError **error)
{
  g_autoptr (FpInput) input = fp_input_open (path, context->progress, context->cancellable, error);
  FpConfidence confidence;

  if (input == NULL)
    {
      g_autofree char *name = g_filename_display_name (path);
      g_prefix_error (error, _ ("Cannot open “%s”: "), name);
      return FALSE;
    }

  const char *name = fp_input_get_name (input);
  context->format = fp_formats_detect (input, &confidence);
  if (confidence < FP_CONFIDENCE_CERTAIN && !fp_foreign_formats_check (input, error))
    return FALSE;
  if (context->format == NULL)
    {
      refuse (input, error);
      return FALSE;
    }
  if (read_input (context, input, error))
    return TRUE;
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}
