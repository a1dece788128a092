/* A metric turns a recording's cost vector into one value: a sum of real types with factors, or
 * the ratio of two such sums. It is applied after aggregation. Immutable. */
#pragma once

#include "eventtypes/fp-costs.h"
#include "model/fp-recording.h"

typedef enum
{
  FP_VALUE_UNKNOWN, /* the input cannot give it, or a ratio's divisor is zero */
  FP_VALUE_EXACT,   /* mantissa / 10^scale */
  FP_VALUE_RATIO,
  FP_VALUE_OVERFLOW,
} FpValueKind;

typedef struct
{
  FpValueKind kind;
  guint scale;
  gint64 mantissa;
  double number; /* the nearest double; NAN where unknown */
} FpValue;

typedef struct
{
  guint32 type;
  gint64 factor;
} FpTerm;

/* The sum of factor * stored cost over the terms, divided by 10^scale. */
typedef struct
{
  FpTerm *terms;
  guint n_terms;
  guint scale;
} FpSum;

typedef struct
{
  char *name;
  char *long_name;
  FpUnit unit;
  FpSum numerator;
  FpSum denominator; /* no terms unless it is a ratio */
} FpMetric;

/* Copies its arguments. `denominator` may be NULL. */
FpMetric *fp_metric_new (const char *name,
                         const char *long_name,
                         FpUnit unit,
                         const FpSum *numerator,
                         const FpSum *denominator);
FpMetric *fp_metric_new_for_type (const FpRecording *recording, guint32 type);
FpMetric *fp_metric_ref (FpMetric *metric);
void fp_metric_unref (FpMetric *metric);

static inline gboolean
fp_metric_is_ratio (const FpMetric *metric)
{
  return metric->denominator.n_terms > 0;
}

FpValue fp_metric_evaluate (const FpMetric *metric, const gint64 *costs);

/* What the numerator's term of that index adds to the value: its share times the value. NAN where
 * the value is unknown. */
double fp_metric_get_part (const FpMetric *metric, guint term, const gint64 *costs);

/* For people, in the locale: "1.48 s", "12,000", "—". */
char *fp_metric_format (const FpMetric *metric, FpValue value);

/* For machines: every digit, in no locale. NULL for a value that is unknown or overflowed. */
char *fp_value_to_string (FpValue value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpMetric, fp_metric_unref)
