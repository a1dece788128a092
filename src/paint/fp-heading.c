#include "config.h"

#include "paint/fp-heading.h"

#include "base/fp-text.h"

#include <glib/gi18n-lib.h>

#define SEPARATOR " · "

/* As times since the recording's start. FALSE for a range that leaves nothing out. */
static gboolean
format_ends (const FpRecording *recording, FpRange range, char **from, char **to)
{
  const FpRange all = recording->range;

  *from = fp_format_duration ((double)(CLAMP (range.from, all.from, all.to) - all.from));
  *to = fp_format_duration ((double)(CLAMP (range.to, all.from, all.to) - all.from));
  return recording->timed && (range.from > all.from || range.to < all.to);
}

char *
fp_heading_format (const FpHeading *heading)
{
  const FpCriticalPath *path = heading->path;
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;

  g_ptr_array_add (parts, g_strdup (heading->name));
  if (path != NULL)
    g_ptr_array_add (parts, g_strdup_printf (_ ("Critical path of %s"),
                                             path->recording->threads.data[path->thread].label));
  if (heading->metric != NULL)
    g_ptr_array_add (parts, g_strdup (heading->metric->long_name));
  if (format_ends (heading->recording, heading->range, &from, &to))
    g_ptr_array_add (parts, g_strdup_printf (_ ("From %s to %s"), from, to));
  if (heading->baseline != NULL)
    g_ptr_array_add (parts, g_strdup (heading->baseline));
  g_ptr_array_add (parts, NULL);
  return g_strjoinv (SEPARATOR, (GStrv)parts->pdata);
}

char *
fp_heading_describe_baseline (const char *name, const FpRecording *recording, FpRange range)
{
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  const gboolean is_part = format_ends (recording, range, &from, &to);

  if (name == NULL)
    return range.from == FP_TIME_MIN && range.to == FP_TIME_MAX
               ? g_strdup (_ ("Baseline: first column"))
               : g_strdup_printf (_ ("Baseline: %s to %s"), from, to);

  g_autofree char *whole = g_strdup_printf (_ ("Baseline: “%s”"), name);
  return is_part ? g_strdup_printf (_ ("%s, %s to %s"), whole, from, to) : g_steal_pointer (&whole);
}

char *
fp_heading_name_file (const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, NULL);

  return g_filename_display_basename (whole);
}
