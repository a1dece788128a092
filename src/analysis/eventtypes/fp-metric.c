#include "eventtypes/fp-metric.h"

#include "base/fp-text.h"
#include "eventtypes/fp-known-types.h"

#include <glib/gi18n.h>

static const FpValue unknown = { .kind = FP_VALUE_UNKNOWN, .number = NAN };
static const FpValue overflow = { .kind = FP_VALUE_OVERFLOW, .number = NAN };

static FpSum
copy_sum (const FpSum *sum)
{
  return (FpSum){ g_memdup2 (sum->terms, sum->n_terms * sizeof (FpTerm)), sum->n_terms,
                  sum->scale };
}

FpMetric *
fp_metric_new (const char *name,
               const char *long_name,
               FpUnit unit,
               const FpSum *numerator,
               const FpSum *denominator)
{
  FpMetric *metric = g_atomic_rc_box_new0 (FpMetric);

  metric->name = g_strdup (name);
  metric->long_name = g_strdup (long_name);
  metric->unit = unit;
  metric->numerator = copy_sum (numerator);
  if (denominator != NULL)
    metric->denominator = copy_sum (denominator);
  return metric;
}

FpMetric *
fp_metric_new_for_type (const FpRecording *recording, guint32 type)
{
  const FpRealType *real = &recording->types.data[type];
  FpTerm term = { type, 1 };
  g_autofree char *long_name = fp_known_types_describe (recording, type);

  return fp_metric_new (real->name, long_name, real->unit, &(FpSum){ &term, 1, real->scale }, NULL);
}

static void
clear_metric (gpointer data)
{
  FpMetric *metric = data;

  g_free (metric->name);
  g_free (metric->long_name);
  g_free (metric->numerator.terms);
  g_free (metric->denominator.terms);
}

FpMetric *
fp_metric_ref (FpMetric *metric)
{
  return g_atomic_rc_box_acquire (metric);
}

void
fp_metric_unref (FpMetric *metric)
{
  g_atomic_rc_box_release_full (metric, clear_metric);
}

static FpValue
evaluate_sum (const FpSum *sum, const gint64 *costs)
{
  __int128 total = 0;
  guint scale = sum->scale;

  if (sum->n_terms == 0)
    return unknown;
  for (guint i = 0; i < sum->n_terms; i++)
    {
      const gint64 cost = fp_costs_get (costs, sum->terms[i].type);

      if (cost == FP_COST_UNKNOWN)
        return unknown;
      if (__builtin_add_overflow (total, (__int128)cost * sum->terms[i].factor, &total))
        return overflow;
    }
  /* Digits after the point give way before a value overflows. */
  for (; scale > 0 && (total % 10 == 0 || ABS (total) > G_MAXINT64); scale--)
    total /= 10;
  if (total > G_MAXINT64 || total < -G_MAXINT64)
    return overflow;

  const double number = (double)(gint64)total;
  return (FpValue){ FP_VALUE_EXACT, scale, (gint64)total,
                    scale == 0 ? number : number / pow (10, scale) };
}

FpValue
fp_metric_evaluate (const FpMetric *metric, const gint64 *costs)
{
  const FpValue above = evaluate_sum (&metric->numerator, costs);

  if (!fp_metric_is_ratio (metric) || above.kind != FP_VALUE_EXACT)
    return above;

  const FpValue below = evaluate_sum (&metric->denominator, costs);
  if (below.kind != FP_VALUE_EXACT)
    return below;
  return below.mantissa != 0
             ? (FpValue){ .kind = FP_VALUE_RATIO, .number = above.number / below.number }
             : unknown;
}

double
fp_metric_get_part (const FpMetric *metric, guint term, const gint64 *costs)
{
  FpMetric part = *metric;

  part.numerator.terms += term;
  part.numerator.n_terms = 1;
  return fp_metric_evaluate (&part, costs).number;
}

char *
fp_metric_format (const FpMetric *metric, FpValue value)
{
  if (value.kind == FP_VALUE_UNKNOWN)
    return g_strdup ("—");
  if (value.kind == FP_VALUE_OVERFLOW)
    return g_strdup (_ ("overflow"));
  if (metric->unit == FP_UNIT_NANOSECONDS)
    return fp_format_duration (value.number);
  if (value.kind == FP_VALUE_EXACT && value.scale == 0)
    return fp_format_count (value.mantissa);
  return g_strdup_printf (fabs (value.number) < 1000 ? "%.4g" : "%'.0f", value.number);
}

char *
fp_value_to_string (FpValue value)
{
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];

  if (value.kind == FP_VALUE_RATIO)
    return g_strdup (g_ascii_formatd (buffer, sizeof buffer, "%.15g", value.number));
  if (value.kind != FP_VALUE_EXACT)
    return NULL;

  GString *digits = g_string_new (value.mantissa < 0 ? "-" : "");
  g_string_append_printf (digits, "%0*" G_GINT64_FORMAT, (int)value.scale + 1,
                          ABS (value.mantissa));
  if (value.scale > 0)
    g_string_insert_c (digits, digits->len - value.scale, '.');
  return g_string_free (digits, FALSE);
}
