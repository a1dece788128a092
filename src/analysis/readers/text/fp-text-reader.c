#include "config.h"

#include "readers/text/fp-text-reader.h"

#include <glib/gi18n-lib.h>

FpBuilder *
fp_text_reader_add_builder (FpReadContext *context, const char *host)
{
  FpBuilder *builder = fp_read_context_add_builder (context, host);

  fp_builder_set_timed (builder, FALSE);
  return builder;
}

guint32
fp_text_reader_get_stand_in (FpBuilder *builder, guint32 serial, FpNameId name)
{
  const guint32 thread = fp_builder_get_thread (builder, -1, -1 - (gint64)serial, 0);

  if (fp_builder_get_capture (builder)->threads.data[thread].name != name)
    {
      fp_builder_name_thread (builder, thread, name);
      fp_builder_place_thread (builder, thread, -1, 0);
    }
  return thread;
}

guint16
fp_text_reader_add_samples_type (FpBuilder *builder)
{
  return fp_builder_add_type (builder, FP_TYPE_SAMPLES, N_ ("Samples"), FP_UNIT_COUNT);
}

guint32
fp_text_reader_get_idle_thread (FpBuilder *builder)
{
  const guint32 idle = fp_builder_get_thread (builder, 0, 0, 0);

  if (fp_builder_get_capture (builder)->threads.data[idle].name == FP_NO_NAME)
    fp_builder_name_thread (builder, idle, fp_builder_intern (builder, "swapper", -1));
  return idle;
}

gboolean
fp_text_reader_check_line_ends (const FpInput *input, GError **error)
{
  gsize length;
  const char *head = fp_input_peek (input, &length);
  FpSlice text = { head, head + length };

  if (fp_slice_find_char (fp_slice_take_line (&text), '\r') == NULL || !fp_slice_is_empty (text))
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
               _ ("Its lines end in carriage returns. Change them to newlines"));
  return FALSE;
}
