#include "config.h"

#include "readers/fp-file-reader.h"

#include "base/fp-text.h"
#include "load/fp-archive.h"
#include "readers/callgrind/fp-callgrind-reader.h"
#include "readers/chrome/fp-chrome-reader.h"
#include "readers/fp-message-list.h"
#include "readers/ftrace/fp-ftrace.h"
#include "readers/perf/fp-perf-data.h"
#include "readers/perf/fp-perf-script.h"
#include "readers/text/fp-folded.h"
#include "readers/text/fp-text-reader.h"

#include <glib/gi18n-lib.h>

/* A folder with more entries than this was not made for one trace. */
#define MAX_ENTRIES_PROBED 100

/* The surer a probe is, the earlier it comes. */
static const FpFileFormat formats[] = {
  { "archive", fp_archive_probe, fp_archive_read },
  { "perf.data", fp_perf_data_probe, fp_perf_data_read },
  { "chrome", fp_chrome_probe, fp_chrome_read },
  { "messages", fp_message_list_probe, fp_message_list_read },
  { "callgrind", fp_callgrind_probe, fp_callgrind_read },
  { "ftrace", fp_ftrace_probe, fp_ftrace_read },
  { "perf script", fp_perf_script_probe, fp_perf_script_read },
  { "folded stacks", fp_folded_probe, fp_folded_read },
  { NULL },
};

gboolean
fp_read_is_abandoned (const FpInput *input)
{
  g_autoptr (GError) error = NULL;

  return !fp_input_check (input, &error) && !g_error_matches (error, FP_ERROR, FP_ERROR_INPUT);
}

static gboolean
read_input (FpReadContext *context, const FpFileFormat *format, FpInput *input, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GError) early_end = NULL;
  const gboolean has_read = format->read (context, input, &failure);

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

gboolean
fp_read_file (FpReadContext *context, const char *path, GError **error)
{
  g_autoptr (FpInput) input = fp_input_open (path, context->progress, context->cancellable, error);
  gsize length;

  if (input == NULL)
    {
      g_autofree char *name = g_filename_display_name (path);
      g_prefix_error (error, _ ("Cannot open “%s”: "), name);
      return FALSE;
    }

  const char *name = fp_input_get_name (input);
  const char *head = fp_input_peek (input, &length);
  for (const FpFileFormat *format = formats; format->name != NULL; format++)
    if (format->probe (head, length))
      {
        if (format->read != fp_archive_read
            && (context->options.from.kind != FP_BOUND_NONE
                || context->options.to.kind != FP_BOUND_NONE))
          fp_read_context_warn (context,
                                _ ("Only CTF can be loaded in part, so “%s” is read whole."), name);
        if (read_input (context, format, input, error))
          return TRUE;
        g_prefix_error (error, "%s: ", name);
        return FALSE;
      }

  if (length == 0)
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT, _ ("“%s” is empty"), name);
  else if (strlen (head) == length && !fp_text_reader_check_line_ends (input, error))
    g_prefix_error (error, "%s: ", name);
  else
    g_set_error (error, FP_ERROR, FP_ERROR_INPUT,
                 _ ("“%s” is not in a format that Flamepath reads"), name);
  return FALSE;
}

/* Nearly any log or table passes for folded stacks, any JSON for Chrome's, and archives hold
 * anything. */
static gboolean
is_surely_trace (const char *path, GCancellable *cancellable)
{
  g_autoptr (FpInput) input = fp_input_open (path, NULL, cancellable, NULL);
  gsize length = 0;
  const char *head = input != NULL ? fp_input_peek (input, &length) : NULL;

  for (const FpFileFormat *format = formats; head != NULL && format->name != NULL; format++)
    if (format->probe (head, length))
      return format->read != fp_folded_read && format->read != fp_archive_read
             && (format->read != fp_chrome_read || strstr (head, "\"ph\"") != NULL);
  return FALSE;
}

void
fp_find_readable_files (const char *folder, GPtrArray *files, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  const guint n_before = files->len;

  g_ptr_array_add (paths, g_strdup (folder));
  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      g_autoptr (GDir) dir = g_dir_open (path, 0, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR) && is_surely_trace (path, cancellable))
        g_ptr_array_add (files, g_strdup (path));
      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
        {
          if (paths->len > MAX_ENTRIES_PROBED)
            {
              g_ptr_array_set_size (files, (int)n_before);
              return;
            }
          if (*name != '.' && !g_str_equal (name, "sysroot") && !g_str_equal (name, "src"))
            g_ptr_array_add (paths, g_build_filename (path, name, NULL));
        }
    }
}

void
fp_line_warnings_add (FpLineWarnings *warnings, guint64 line, const char *format, ...)
{
  va_list args;

  warnings->last_line = line;
  if (warnings->count++ >= FP_MAX_LINE_WARNINGS)
    return;
  va_start (args, format);
  g_autofree char *sentence = g_strdup_vprintf (format, args);
  va_end (args);
  fp_read_context_warn (warnings->context, _ ("%s, line %lu: %s"),
                        fp_input_get_name (warnings->input), (gulong)line, sentence);
}

void
fp_line_warnings_check_end (FpLineWarnings *warnings, const FpLine *line)
{
  if (line->is_unterminated && warnings->last_line != line->number)
    fp_line_warnings_add (warnings, line->number,
                          _ ("It does not end in a newline, so the file may have been cut short."));
}

void
fp_line_warnings_finish (FpLineWarnings *warnings)
{
  if (warnings->count > FP_MAX_LINE_WARNINGS)
    {
      const gulong n_more = warnings->count - FP_MAX_LINE_WARNINGS;

      fp_read_context_warn (warnings->context,
                            ngettext ("%s has a problem in %'lu more line.",
                                      "%s has problems in %'lu more lines.", n_more),
                            fp_input_get_name (warnings->input), n_more);
    }
  warnings->count = 0;
}

char *
fp_type_name_from_event (const char *event)
{
  GString *name = g_string_new (NULL);
  gboolean has_gap = FALSE;

  for (const char *at = event; *at != '\0'; at++)
    {
      const gsize term_length = *at == '/' || *at == ',' ? strcspn (at + 1, "/,") : 0;

      if (g_ascii_isalnum (*at))
        {
          /* In a formula, a leading digit would be a factor. */
          if (name->len > 0 ? has_gap : has_gap || g_ascii_isdigit (*at))
            g_string_append_c (name, '_');
          g_string_append_c (name, *at);
        }
      has_gap = !g_ascii_isalnum (*at);
      if (memchr (at + 1, '=', term_length) != NULL)
        at += term_length;
    }
  if (name->len == 0)
    g_string_append (name, "event");
  return g_string_free (name, FALSE);
}

static const FpRealType *
find_type (const FpCapture *capture, const char *name)
{
  for (gsize i = 0; i < capture->types.len; i++)
    if (g_str_equal (capture->types.data[i].name, name))
      return &capture->types.data[i];
  return NULL;
}

guint16
fp_add_event_type (FpBuilder *builder, const char *event, FpUnit unit, const char *const *reserved)
{
  const FpCapture *capture = fp_builder_get_capture (builder);
  g_autofree char *long_name = fp_text_sanitize (event, -1);
  g_autofree char *stem = fp_type_name_from_event (event);

  for (gsize i = 0; i < capture->types.len; i++)
    if (g_str_equal (capture->types.data[i].long_name, long_name))
      return i;
  for (guint n = 1;; n++)
    {
      g_autofree char *name = n == 1 ? g_strdup (stem) : g_strdup_printf ("%s_%u", stem, n);

      if (find_type (capture, name) == NULL
          && (reserved == NULL || !g_strv_contains (reserved, name)))
        return fp_builder_add_type (builder, name, long_name, unit);
    }
}
