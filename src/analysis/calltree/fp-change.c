#include "calltree/fp-change.h"

#include "base/fp-text.h"
#include "eventtypes/fp-decimal.h"

#include <glib/gi18n.h>

/* What a scaled count gains, so that small ones do not all round to the same. */
#define EXTRA_DECIMALS 3

/* From this growth on, a factor is easier to read than a percentage. */
#define FACTOR_FROM 9

static FpValue
make_exact (gint64 mantissa, guint scale)
{
  for (; scale > 0 && mantissa % 10 == 0; scale--)
    mantissa /= 10;
  return (FpValue){ FP_VALUE_EXACT, scale, mantissa, (double)mantissa / pow (10, scale) };
}

static FpValue
scale_value (FpValue value, double factor, const FpMetric *metric)
{
  if (factor == 1 || value.kind != FP_VALUE_EXACT)
    return value;

  guint scale
      = metric->unit == FP_UNIT_NANOSECONDS ? 0 : MAX (metric->numerator.scale, EXTRA_DECIMALS);
  double mantissa = value.number * factor * pow (10, scale);
  for (; scale > 0 && fabs (mantissa) > 0x1p53; scale--)
    mantissa /= 10;
  return fabs (mantissa) < 0x1p63 ? make_exact (llround (mantissa), scale)
                                  : (FpValue){ FP_VALUE_RATIO, .number = mantissa };
}

static FpValue
subtract (FpValue a, FpValue b)
{
  const guint scale = MAX (a.scale, b.scale);
  const double number = a.number - b.number;
  gint64 left, right, exact;

  if (a.kind == FP_VALUE_EXACT && b.kind == FP_VALUE_EXACT
      && fp_decimal_rescale ((FpDecimal){ a.mantissa, a.scale }, scale, &left)
      && fp_decimal_rescale ((FpDecimal){ b.mantissa, b.scale }, scale, &right)
      && !__builtin_sub_overflow (left, right, &exact) && exact != G_MININT64)
    return make_exact (exact, scale);
  return (FpValue){ isnan (number) ? FP_VALUE_UNKNOWN : FP_VALUE_RATIO, .number = number };
}

void
fp_yardstick_normalize (FpYardstick *yardstick, const gint64 *before, const gint64 *after)
{
  const double factor = fp_metric_evaluate (yardstick->after, after).number
                        / fp_metric_evaluate (yardstick->before, before).number;

  yardstick->factor
      = isfinite (factor) && factor > 0 && !fp_metric_is_ratio (yardstick->after) ? factor : 1;
}

FpChange
fp_yardstick_measure (const FpYardstick *yardstick, const gint64 *before, const gint64 *after)
{
  FpChange change = { scale_value (fp_metric_evaluate (yardstick->before, before),
                                   yardstick->factor, yardstick->after),
                      fp_metric_evaluate (yardstick->after, after) };

  change.difference = subtract (change.after, change.before);
  return change;
}

FpPresence
fp_yardstick_find_presence (const FpYardstick *yardstick,
                            const gint64 *before,
                            gsize n_before,
                            const gint64 *after,
                            gsize n_after)
{
  /* In a differential folded file the sides are two types of the same stacks. */
  const gboolean by_value = !g_str_equal (yardstick->before->name, yardstick->after->name);
  const gboolean in_before = by_value ? fp_metric_evaluate (yardstick->before, before).number != 0
                                      : fp_costs_has_any (before, n_before);
  const gboolean in_after = by_value ? fp_metric_evaluate (yardstick->after, after).number != 0
                                     : fp_costs_has_any (after, n_after);

  return in_before == in_after ? FP_IN_BOTH : in_before ? FP_ONLY_BEFORE : FP_ONLY_AFTER;
}

FpChange
fp_change_of_counts (gint64 before, gint64 after)
{
  const FpValue unknown = { FP_VALUE_UNKNOWN, .number = NAN };
  FpChange change = { before >= 0 ? make_exact (before, 0) : unknown,
                      after >= 0 ? make_exact (after, 0) : unknown };

  change.difference = subtract (change.after, change.before);
  return change;
}

static gboolean
is_new_ratio (const FpChange *change)
{
  return change->before.kind == FP_VALUE_UNKNOWN && change->after.kind == FP_VALUE_RATIO;
}

double
fp_change_get_amount (const FpChange *change)
{
  return is_new_ratio (change)           ? change->after.number
         : fp_change_is_removal (change) ? -change->before.number
                                         : change->difference.number;
}

double
fp_change_get_fraction (const FpChange *change)
{
  const double amount = fp_change_get_amount (change);

  return amount == 0             ? 0
         : is_new_ratio (change) ? copysign (INFINITY, amount)
                                 : amount / fabs (change->before.number);
}

static const char *
get_sign (double number)
{
  return number > 0 ? "+" : number < 0 ? "−" : "";
}

char *
fp_change_format_difference (const FpChange *change, const FpMetric *metric)
{
  FpValue size = change->difference;

  size.mantissa = ABS (size.mantissa);
  size.number = fabs (size.number);

  g_autofree char *text = size.number == 0 ? g_strdup ("0") : fp_metric_format (metric, size);
  return g_strconcat (get_sign (change->difference.number), text, NULL);
}

char *
fp_change_format_fraction (const FpChange *change)
{
  const double fraction = fp_change_get_fraction (change);

  if (isnan (fraction) || fraction == 0)
    return g_strdup ("");
  if (change->presence == FP_ONLY_AFTER)
    /* Translators: a function that the baseline lacks */
    return g_strdup (_ ("new"));
  if (change->presence == FP_ONLY_BEFORE)
    /* Translators: a function that only the baseline has */
    return g_strdup (_ ("removed"));
  if (isinf (fraction) || isnan (change->difference.number))
    return g_strdup ("");
  if (fraction >= FACTOR_FROM && change->before.number > 0)
    return g_strdup_printf ("×%'.0f", fraction + 1);

  g_autofree char *share = fp_format_share (fabs (fraction));
  return g_strconcat (get_sign (fraction), share, NULL);
}
