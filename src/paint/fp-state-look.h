/* Thread states differ in shape as well as in colour. Work is a solid box, and a wait is a pale box
 * on a thin bar. Within each kind, that bar has dashes of its own. */
#pragma once

#include "paint/fp-palette.h"

#define FP_STATE_BAR_HEIGHT 3
#define FP_STATE_SWATCH_WIDTH 22

/* The pattern's pixels, as lengths that are drawn and skipped in turn. A plain bar has none. */
typedef struct
{
  int n_lengths;
  double lengths[4];
} FpStateDashes;

const FpStateDashes *fp_state_get_dashes (FpState state);

/* The colour above a state's bar. */
FpColor fp_state_get_fill (const FpPalette *palette, FpState state);

/* The colour between the dashes of its bar. */
FpColor fp_state_get_gap_color (const FpPalette *palette, FpState state);

/* Cuts the gaps into a bar that is already there. */
void fp_state_paint_gaps (const FpPalette *palette,
                          FpState state,
                          cairo_t *cr,
                          const cairo_rectangle_t *bar);

/* The box with its bar. */
void
fp_state_paint (const FpPalette *palette, FpState state, cairo_t *cr, const cairo_rectangle_t *box);
