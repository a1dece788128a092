#include "config.h"

#include "readers/fp-file-reader.h"

#include "base/fp-text.h"

#include <glib/gi18n-lib.h>

gboolean
fp_read_is_abandoned (const FpInput *input)
{
  g_autoptr (GError) error = NULL;

  return !fp_input_check (input, &error) && !g_error_matches (error, FP_ERROR, FP_ERROR_INPUT);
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
  if (line == 0)
    fp_read_context_warn (warnings->context, "%s: %s", fp_input_get_name (warnings->input),
                          sentence);
  else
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
