#include "cli/reports/fp-destination.h"

#include "base/fp-files.h"

#include <gio/gunixoutputstream.h>
#include <unistd.h>

gboolean
fp_destination_is_file (const FpDestination *destination)
{
  return destination->path != NULL && !g_str_equal (destination->path, "-");
}

/* The descriptor that `path` stands for, or -1. Replacing its file would undo the shell's >>. */
static int
find_descriptor (const char *path)
{
  if (path == NULL || g_str_equal (path, "-") || fp_is_same_file (path, "/dev/stdout"))
    return STDOUT_FILENO;
  if (fp_is_same_file (path, "/dev/stderr"))
    return STDERR_FILENO;

  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  guint64 number;

  return fp_is_same_file (folder, "/dev/fd")
                 && g_ascii_string_to_unsigned (name, 10, 0, G_MAXINT, &number, NULL)
             ? (int)number
             : -1;
}

gboolean
fp_destination_write (const FpDestination *destination,
                      FpWriteFunc write,
                      gpointer user_data,
                      GError **error)
{
  const int descriptor = find_descriptor (destination->path);

  if (descriptor >= 0)
    {
      g_autoptr (GOutputStream) stream = g_unix_output_stream_new (descriptor, FALSE);
      return write (stream, user_data, NULL, error);
    }

  g_autoptr (GFile) file = g_file_new_for_path (destination->path);
  return fp_write_file (file, write, user_data, NULL, error);
}

typedef struct
{
  FpFormat format;
  const FpReport *report;
  gconstpointer user_data;
} ReportJob;

static gboolean
write_report (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const ReportJob *job = data;
  g_auto (FpOutput) output = { 0 };

  fp_output_init (&output, stream, cancellable);
  if (job->format == FP_FORMAT_JSON)
    {
      g_autoptr (FpJsonWriter) json = fp_json_writer_new (output.text);

      fp_json_begin_object (json, NULL);
      job->report->print_json (&output, json, job->user_data);
      fp_json_end_object (json);
      g_string_append_c (output.text, '\n');
    }
  else
    job->report->print_text (&output, job->user_data);
  return fp_output_finish (&output, error);
}

gboolean
fp_destination_report (const FpDestination *destination,
                       const FpReport *report,
                       gconstpointer user_data,
                       GError **error)
{
  return fp_destination_write (destination, write_report,
                               &(ReportJob){ destination->format, report, user_data }, error);
}

FpPictureFormat
fp_destination_get_picture_format (const FpDestination *destination)
{
  return destination->format == FP_FORMAT_SVG   ? FP_PICTURE_SVG
         : destination->format == FP_FORMAT_PNG ? FP_PICTURE_PNG
                                                : FP_PICTURE_PDF;
}
