#include "eventtypes/fp-linear.h"

void
fp_linear_clear (FpLinear *linear)
{
  FP_COLUMN_CLEAR (linear->above);
  FP_COLUMN_CLEAR (linear->below);
}

gboolean
fp_coefficients_add (FpCoefficients *sum, const FpCoefficients *addend, FpDecimal factor)
{
  gsize at = 0;

  for (gsize i = 0; i < addend->len; i++)
    {
      const FpCoefficient *term = &addend->data[i];
      FpDecimal product;

      while (at < sum->len && sum->data[at].type < term->type)
        at++;
      if (at == sum->len || sum->data[at].type != term->type)
        {
          FP_COLUMN_RESERVE (*sum, 1);
          memmove (sum->data + at + 1, sum->data + at, (sum->len++ - at) * sizeof *sum->data);
          sum->data[at] = (FpCoefficient){ term->type };
        }
      if (!fp_decimal_multiply (term->factor, factor, &product)
          || !fp_decimal_add (sum->data[at].factor, product, &sum->data[at].factor))
        return FALSE;
    }
  return TRUE;
}

void
fp_print_sign (GString *text, FpDecimal factor, gboolean is_first)
{
  if (factor.mantissa < 0)
    g_string_append (text, is_first ? "- " : " - ");
  else if (!is_first)
    g_string_append (text, " + ");
}

static char *
format_sum (const FpCoefficients *sum, const FpRecording *recording)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < sum->len; i++)
    if (sum->data[i].factor.mantissa != 0)
      {
        fp_print_sign (text, sum->data[i].factor, text->len == 0);
        fp_decimal_print_magnitude (sum->data[i].factor, text);
        g_string_append_printf (text, " * %s", recording->types.data[sum->data[i].type].name);
      }
  return g_string_free (text->len > 0 ? text : g_string_assign (text, "0"), FALSE);
}

char *
fp_linear_format (const FpLinear *linear, const FpRecording *recording)
{
  g_autofree char *above = format_sum (&linear->above, recording);
  g_autofree char *below = format_sum (&linear->below, recording);

  return linear->below.len > 0 ? g_strdup_printf ("(%s) / (%s)", above, below)
                               : g_steal_pointer (&above);
}

/* The factor of the stored cost, which has the real type's own scale. */
static FpDecimal
get_stored_factor (const FpCoefficient *term, const FpRecording *recording)
{
  return (FpDecimal){ term->factor.mantissa,
                      term->factor.scale + recording->types.data[term->type].scale };
}

/* `sum` has room for one term more than `from`. */
static gboolean
fill_sum (FpSum *sum, const FpCoefficients *from, const FpRecording *recording)
{
  for (gsize i = 0; i < from->len; i++)
    sum->scale = MAX (sum->scale, get_stored_factor (&from->data[i], recording).scale);
  for (gsize i = 0; i < from->len; i++)
    if (from->data[i].factor.mantissa != 0)
      {
        FpTerm *term = &sum->terms[sum->n_terms++];

        term->type = from->data[i].type;
        if (!fp_decimal_rescale (get_stored_factor (&from->data[i], recording), sum->scale,
                                 &term->factor))
          return FALSE;
      }
  /* A sum with no terms would be unknown rather than zero. */
  if (sum->n_terms == 0)
    sum->terms[sum->n_terms++] = (FpTerm){ from->len > 0 ? from->data[0].type : 0, 0 };
  return TRUE;
}

static guint
count_times (const FpSum *sum, const FpRecording *recording)
{
  guint count = 0;

  for (guint i = 0; i < sum->n_terms; i++)
    count += recording->types.data[sum->terms[i].type].unit == FP_UNIT_NANOSECONDS;
  return count;
}

FpMetric *
fp_linear_to_metric (const FpLinear *linear,
                     const FpRecording *recording,
                     const char *name,
                     const char *long_name)
{
  g_autofree FpTerm *terms = g_new (FpTerm, linear->above.len + linear->below.len + 2);
  FpSum above = { terms };
  FpSum below = { terms + linear->above.len + 1 };
  const gboolean is_ratio = linear->below.len > 0;

  if (!fill_sum (&above, &linear->above, recording)
      || (is_ratio && !fill_sum (&below, &linear->below, recording)))
    return NULL;

  const gboolean is_time
      = count_times (&above, recording) == above.n_terms && count_times (&below, recording) == 0;
  return fp_metric_new (name, long_name, is_time ? FP_UNIT_NANOSECONDS : FP_UNIT_COUNT, &above,
                        is_ratio ? &below : NULL);
}
