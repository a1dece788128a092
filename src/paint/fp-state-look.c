#include "paint/fp-state-look.h"

const FpStateDashes *
fp_state_get_dashes (FpState state)
{
  /* The commonest work and the commonest wait are plain. */
  static const FpStateDashes dashes[FP_N_STATES] = {
    [FP_STATE_UNKNOWN] = { 2, { 1, 6 } },
    [FP_STATE_SYSCALL] = { 2, { 6, 2 } },
    [FP_STATE_INTERRUPTED] = { 2, { 2, 2 } },
    [FP_STATE_PREEMPTED] = { 2, { 2, 2 } },
    [FP_STATE_BLOCKED] = { 2, { 1, 2 } },
    [FP_STATE_WAIT_TIMER] = { 2, { 6, 2 } },
    [FP_STATE_WAIT_BLOCK_DEVICE] = { 2, { 12, 4 } },
    [FP_STATE_WAIT_NETWORK] = { 4, { 8, 2, 2, 2 } },
    [FP_STATE_WAIT_USER_INPUT] = { 2, { 3, 6 } },
    [FP_STATE_WAIT_IPI] = { 4, { 2, 2, 2, 6 } },
    [FP_STATE_WAIT_IRQ] = { 2, { 5, 5 } },
  };

  return &dashes[state];
}

FpColor
fp_state_get_fill (const FpPalette *palette, FpState state)
{
  const double fade = fp_state_is_on_cpu (state)    ? 0
                      : state == FP_STATE_PREEMPTED ? 0.45
                      : palette->dark               ? 0.62
                                                    : 0.7;

  return fp_color_mix (fp_palette_get_state_color (palette, state), palette->background, fade);
}

FpColor
fp_state_get_gap_color (const FpPalette *palette, FpState state)
{
  return fp_color_mix (fp_palette_get_state_color (palette, state), palette->background,
                       palette->high_contrast ? 1 : 0.85);
}

void
fp_state_paint_gaps (const FpPalette *palette,
                     FpState state,
                     cairo_t *cr,
                     const cairo_rectangle_t *bar)
{
  const FpStateDashes *dashes = fp_state_get_dashes (state);
  const int n = dashes->n_lengths;
  double gaps[G_N_ELEMENTS (dashes->lengths)];

  if (n == 0 || bar->width <= dashes->lengths[0])
    return;
  for (int i = 0; i < n; i++)
    gaps[i] = dashes->lengths[(i + 1) % n];
  cairo_save (cr);
  cairo_move_to (cr, bar->x + dashes->lengths[0], bar->y + bar->height / 2);
  cairo_line_to (cr, bar->x + bar->width, bar->y + bar->height / 2);
  cairo_set_dash (cr, gaps, n, 0);
  cairo_set_line_width (cr, bar->height);
  fp_set_source_color (cr, fp_state_get_gap_color (palette, state), 1);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
fp_state_paint (const FpPalette *palette, FpState state, cairo_t *cr, const cairo_rectangle_t *box)
{
  const double height = MIN (box->height, FP_STATE_BAR_HEIGHT);
  const cairo_rectangle_t bar = { box->x, box->y + box->height - height, box->width, height };

  cairo_rectangle (cr, box->x, box->y, box->width, box->height);
  fp_set_source_color (cr, fp_state_get_fill (palette, state), 1);
  cairo_fill (cr);
  cairo_rectangle (cr, bar.x, bar.y, bar.width, bar.height);
  fp_set_source_color (cr, fp_palette_get_state_color (palette, state), 1);
  cairo_fill (cr);
  fp_state_paint_gaps (palette, state, cr, &bar);
}
