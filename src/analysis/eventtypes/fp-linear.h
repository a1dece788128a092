/* A formula multiplied out: a coefficient for each real type, above and perhaps below a line. */
#pragma once

#include "eventtypes/fp-decimal.h"
#include "eventtypes/fp-metric.h"

typedef struct
{
  guint32 type;
  FpDecimal factor;
} FpCoefficient;

/* In order of type. A coefficient that has cancelled out stays, as zero. */
typedef FP_COLUMN (FpCoefficient) FpCoefficients;

/* A zeroed one names no real type. */
typedef struct
{
  FpCoefficients above;
  FpCoefficients below;
} FpLinear;

void fp_linear_clear (FpLinear *linear);

/* Adds `factor` times `addend`. FALSE if a coefficient does not fit. */
gboolean fp_coefficients_add (FpCoefficients *sum, const FpCoefficients *addend, FpDecimal factor);

/* "3 * A + 6 * B - 1 * C". */
char *fp_linear_format (const FpLinear *linear, const FpRecording *recording);

/* NULL if the coefficients do not fit at one scale. */
FpMetric *fp_linear_to_metric (const FpLinear *linear,
                               const FpRecording *recording,
                               const char *name,
                               const char *long_name);

/* Appends the " + ", " - " or "- " that goes before a term. */
void fp_print_sign (GString *text, FpDecimal factor, gboolean is_first);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpLinear, fp_linear_clear)
