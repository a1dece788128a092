#include "base/fp-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define REPLACEMENT_CHARACTER 0xfffd

static gunichar
make_visible (gunichar c)
{
  if (c < 0x20)
    return CONTROL_PICTURES + c;
  if (c == 0x7f)
    return DELETE_PICTURE;
  /* XML has no way to write the last two. */
  if ((c >= 0x80 && c < 0xa0) || c == 0xfffe || c == 0xffff)
    return REPLACEMENT_CHARACTER;
  return c;
}

char *
fp_text_sanitize (const char *text, gssize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);
  GString *visible = g_string_sized_new (strlen (valid));

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    g_string_append_unichar (visible, make_visible (g_utf8_get_char (p)));
  return g_string_free (visible, FALSE);
}

/* Decimals that give three significant digits. */
static int
get_decimals (double value)
{
  return fabs (value) >= 99.95 ? 0 : fabs (value) >= 9.995 ? 1 : 2;
}

char *
fp_format_duration (double nanoseconds)
{
  const double size = fabs (nanoseconds);

  if (isnan (nanoseconds))
    return g_strdup ("—");
  if (size < 999.5)
    return g_strdup_printf (_ ("%.*f ns"), size == round (size) ? 0 : get_decimals (size),
                            nanoseconds);
  if (size < 999.5e3)
    return g_strdup_printf (_ ("%.*f µs"), get_decimals (size / 1e3), nanoseconds / 1e3);
  if (size < 999.5e6)
    return g_strdup_printf (_ ("%.*f ms"), get_decimals (size / 1e6), nanoseconds / 1e6);
  return g_strdup_printf (_ ("%'.*f s"), get_decimals (size / 1e9), nanoseconds / 1e9);
}

char *
fp_format_count (gint64 count)
{
  return g_strdup_printf ("%'" G_GINT64_FORMAT, count);
}

char *
fp_format_share (double fraction)
{
  const double percent = 100 * fraction;

  if (!isfinite (percent))
    return g_strdup ("—");
  /* Translators: a percentage too small to show */
  if (percent > 0 && percent < 0.05)
    return g_strdup_printf (_ ("<%.1f%%"), 0.1);
  if (percent < 0 && percent > -0.05)
    return g_strdup_printf (_ (">%.1f%%"), -0.1);
  /* Translators: a percentage */
  return g_strdup_printf (_ ("%.*f%%"), fabs (percent) >= 99.95 || percent == 0 ? 0 : 1,
                          percent + 0.0);
}

void
fp_warnings_add_valist (GPtrArray *warnings, const char *format, va_list args)
{
  g_autofree char *text = g_strdup_vprintf (format, args);

  g_ptr_array_add (warnings, fp_text_sanitize (text, -1));
}

char *
fp_format_part (guint64 part, gsize whole)
{
  g_autofree char *count = fp_format_count ((gint64)part);
  g_autofree char *share = fp_format_share ((double)part / (double)whole);

  return part > 0 ? g_strdup_printf ("%s (%s)", count, share) : g_steal_pointer (&count);
}
