#include "cli/fp-option-values.h"

#include "base/fp-time-parse.h"
#include "paint/fp-picture.h"

#include <glib/gi18n.h>

int
fp_parse_choice (
    const char *option, const char *word, const char *const *choices, int fallback, GError **error)
{
  if (word == NULL)
    return fallback;
  for (int i = 0; choices[i] != NULL; i++)
    if (g_str_equal (word, choices[i]))
      return i;

  g_autofree char *list = g_strjoinv (", ", (GStrv)choices);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("%s cannot be “%s”. Choose from: %s"), option,
               word, list);
  return -1;
}

gboolean
fp_parse_time_option (
    const char *option, const char *text, FpTime start, FpTime *time, GError **error)
{
  gint64 offset;

  if (text == NULL)
    return TRUE;
  if (*text == '+' ? fp_parse_duration (text + 1, &offset) && offset >= 0
                         && !__builtin_add_overflow (start, offset, time)
                   : g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, time, NULL))
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE,
               _ ("%s cannot be “%s”. Give whole nanoseconds on the trace's clock, or a time from "
                  "its start such as +1.5s or +20ms"),
               option, text);
  return FALSE;
}

gboolean
fp_parse_range_options (
    const char *from, const char *to, FpTime start, FpRange *range, GError **error)
{
  *range = FP_RANGE_ALL;
  return fp_parse_time_option ("--from", from, start, &range->from, error)
         && fp_parse_time_option ("--to", to, start, &range->to, error);
}

gboolean
fp_check_picture_width (int width, GError **error)
{
  if (width >= FP_PICTURE_MIN_WIDTH && width <= FP_PICTURE_MAX_SIZE)
    return TRUE;
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("--width must be from %d to %d"),
               FP_PICTURE_MIN_WIDTH, FP_PICTURE_MAX_SIZE);
  return FALSE;
}
