#include "eventtypes/fp-decimal.h"

static gboolean
narrow (__int128 mantissa, guint scale, FpDecimal *result)
{
  for (; scale > 0 && mantissa % 10 == 0; scale--)
    mantissa /= 10;
  if (scale > FP_DECIMAL_MAX_SCALE || mantissa > G_MAXINT64 || mantissa < -G_MAXINT64)
    return FALSE;
  *result = (FpDecimal){ (gint64)mantissa, scale };
  return TRUE;
}

static __int128
widen (FpDecimal number, guint scale)
{
  __int128 mantissa = number.mantissa;

  for (guint i = number.scale; i < scale; i++)
    mantissa *= 10;
  return mantissa;
}

gboolean
fp_decimal_add (FpDecimal a, FpDecimal b, FpDecimal *sum)
{
  const guint scale = MAX (a.scale, b.scale);

  return narrow (widen (a, scale) + widen (b, scale), scale, sum);
}

gboolean
fp_decimal_multiply (FpDecimal a, FpDecimal b, FpDecimal *product)
{
  return narrow ((__int128)a.mantissa * b.mantissa, a.scale + b.scale, product);
}

gboolean
fp_decimal_rescale (FpDecimal number, guint scale, gint64 *mantissa)
{
  *mantissa = number.mantissa;
  for (guint i = number.scale; i < scale; i++)
    if (__builtin_mul_overflow (*mantissa, 10, mantissa))
      return FALSE;
  return TRUE;
}

void
fp_decimal_print_magnitude (FpDecimal number, GString *text)
{
  g_string_append_printf (text, "%0*" G_GINT64_FORMAT, (int)number.scale + 1,
                          ABS (number.mantissa));
  if (number.scale > 0)
    g_string_insert_c (text, (gssize)(text->len - number.scale), '.');
}
