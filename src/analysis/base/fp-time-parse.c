#include "base/fp-time-parse.h"

#include <string.h>

/* Digits past this are too small to change a 64-bit result, and would overflow 128 bits. */
#define DIGIT_LIMIT ((__int128)G_MAXINT64 * 1000)
#define MAX_EXPONENT 9999
#define MAX_PLAIN_DIGITS 19 /* these fit in 64 bits */

static const char *
parse_sign (const char *p, const char *end, gboolean *is_negative)
{
  *is_negative = p < end && *p == '-';
  return p < end && (*p == '-' || *p == '+') ? p + 1 : p;
}

static const char *
parse_exponent (const char *text, const char *end, gint64 *power)
{
  gboolean is_negative;
  int exponent = 0;

  if (text == end || g_ascii_tolower (*text) != 'e')
    return text;

  const char *p = parse_sign (text + 1, end, &is_negative);
  if (p == end || !g_ascii_isdigit (*p))
    return text;
  for (; p < end && g_ascii_isdigit (*p); p++)
    exponent = MIN (exponent * 10 + (*p - '0'), MAX_EXPONENT);
  *power += is_negative ? -exponent : exponent;
  return p;
}

/* An unsigned number, as `*number` times 10^`*exponent`. */
static inline const char *
scan (const char *p, const char *end, __int128 *number, gint64 *exponent)
{
  gboolean in_fraction = FALSE;
  gboolean has_digits = FALSE;
  __int128 digits;
  gint64 power = 0;
  guint64 whole = 0;

  /* Most digits come before the point, and fit in one word. */
  for (; p < end && g_ascii_isdigit (*p) && whole < G_MAXUINT64 / 100; p++)
    {
      whole = whole * 10 + (*p - '0');
      has_digits = TRUE;
    }
  digits = whole;
  for (; p < end && (g_ascii_isdigit (*p) || (*p == '.' && !in_fraction)); p++)
    {
      if (*p == '.')
        {
          in_fraction = TRUE;
          continue;
        }
      has_digits = TRUE;
      if (digits < DIGIT_LIMIT)
        {
          digits = digits * 10 + (*p - '0');
          power -= in_fraction;
        }
      else
        power += !in_fraction;
    }
  *number = digits;
  *exponent = power;
  return has_digits ? parse_exponent (p, end, exponent) : NULL;
}

const char *
fp_parse_unscaled (const char *text, const char *end, guint64 *digits, int *scale)
{
  __int128 number;
  gint64 power;
  const char *stop = scan (text, end, &number, &power);

  for (; number > G_MAXUINT64; power++)
    number /= 10;
  for (*digits = (guint64)number; power < 0 && *digits != 0 && *digits % 10 == 0; power++)
    *digits /= 10;
  *scale = *digits != 0 ? (int)-power : 0;
  return stop;
}

/* Nearly every number is all of its text, has no sign or exponent, and needs no rounding. */
static inline gboolean
parse_plain (const char *text, const char *end, int scale, gint64 *value)
{
  const char *p = text;
  guint64 number = 0;

  for (; p < end && (guchar)(*p - '0') < 10; p++)
    number = number * 10 + (*p - '0');
  if (p == text || scale < 0 || p - text + scale > MAX_PLAIN_DIGITS)
    return FALSE;
  if (p < end && *p == '.')
    for (p++; p < end && scale > 0 && (guchar)(*p - '0') < 10; p++, scale--)
      number = number * 10 + (*p - '0');
  for (; scale > 0; scale--)
    number *= 10;
  if (p < end || number > G_MAXINT64)
    return FALSE;
  *value = (gint64)number;
  return TRUE;
}

const char *
fp_parse_decimal (const char *text, const char *end, int scale, gint64 *value)
{
  if (G_LIKELY (parse_plain (text, end, scale, value)))
    return end;

  gboolean is_negative;
  __int128 digits;
  gint64 power;
  const char *p = scan (parse_sign (text, end, &is_negative), end, &digits, &power);

  if (p == NULL)
    return NULL;
  power += scale;
  for (; power > 0 && digits != 0 && digits <= G_MAXINT64; power--)
    digits *= 10;
  for (; power < 0 && digits != 0; power++)
    digits = (digits + (power == -1 ? 5 : 0)) / 10;
  if (digits > G_MAXINT64)
    return NULL;
  *value = is_negative ? -(gint64)digits : (gint64)digits;
  return p;
}

gboolean
fp_parse_duration (const char *text, gint64 *nanoseconds)
{
  static const struct
  {
    const char *suffix;
    int scale;
  } units[] = { { "ns", 0 }, { "us", 3 }, { "µs", 3 }, { "ms", 6 }, { "s", 9 } };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_has_suffix (text, units[i].suffix))
      {
        const char *end = text + strlen (text) - strlen (units[i].suffix);
        return fp_parse_decimal (text, end, units[i].scale, nanoseconds) == end;
      }
  /* "1.5" surely does not mean nanoseconds, so a bare number must be whole. */
  return g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, nanoseconds, NULL);
}
