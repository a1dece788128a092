/* Exact decimal numbers, for the factors of formulas. */
#pragma once

#include <glib.h>

#define FP_DECIMAL_MAX_SCALE 18

/* mantissa / 10^scale, with no trailing zero after the point. */
typedef struct
{
  gint64 mantissa;
  guint scale;
} FpDecimal;

#define FP_DECIMAL_ONE ((FpDecimal){ 1, 0 })

/* Each returns FALSE if the result does not fit. */
gboolean fp_decimal_add (FpDecimal a, FpDecimal b, FpDecimal *sum);
gboolean fp_decimal_multiply (FpDecimal a, FpDecimal b, FpDecimal *product);

/* The mantissa that `number` has at a scale no less than its own. */
gboolean fp_decimal_rescale (FpDecimal number, guint scale, gint64 *mantissa);

/* Appends the digits of its absolute value, in no locale. */
void fp_decimal_print_magnitude (FpDecimal number, GString *text);
