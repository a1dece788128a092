#include "export/fp-output.h"

#define DRAIN_SIZE 65536

void
fp_output_init (FpOutput *output, GOutputStream *stream, GCancellable *cancellable)
{
  *output = (FpOutput){ g_string_new (NULL), stream, cancellable };
}

void
fp_output_clear (FpOutput *output)
{
  if (output->text != NULL)
    g_string_free (g_steal_pointer (&output->text), TRUE);
  g_clear_error (&output->error);
}

static void
write_text (FpOutput *output)
{
  if (output->error == NULL)
    g_output_stream_write_all (output->stream, output->text->str, output->text->len, NULL,
                               output->cancellable, &output->error);
  g_string_truncate (output->text, 0);
}

gboolean
fp_output_drain (FpOutput *output)
{
  if (output->text->len >= DRAIN_SIZE)
    write_text (output);
  return output->error == NULL;
}

gboolean
fp_output_finish (FpOutput *output, GError **error)
{
  write_text (output);
  if (output->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&output->error));
  return FALSE;
}

gboolean
fp_write_file (
    GFile *file, FpWriteFunc write, gpointer user_data, GCancellable *cancellable, GError **error)
{
  const gboolean existed = g_file_query_exists (file, cancellable);
  g_autoptr (GFileOutputStream) stream
      = g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error);

  if (stream == NULL)
    return FALSE;
  if (write (G_OUTPUT_STREAM (stream), user_data, cancellable, error))
    return g_output_stream_close (G_OUTPUT_STREAM (stream), cancellable, error);

  /* A cancelled close is how GIO is told to keep the old contents. */
  g_autoptr (GCancellable) abandon = g_cancellable_new ();
  g_cancellable_cancel (abandon);
  g_output_stream_close (G_OUTPUT_STREAM (stream), abandon, NULL);
  if (!existed)
    g_file_delete (file, NULL, NULL);
  return FALSE;
}
