#include "paint/fp-palette.h"

#include <math.h>

static const FpPalette light_palette = {
  .dark = FALSE,
  .background = 0xffffff,
  .text = 0x2b2622,
  .dim_text = 0x77716b,
  .grid = 0xe6e3df,
  .accent = 0x1c71d8,
  .match = 0xb79af5,
  .loss = 0xe01b24,
  .neutral = 0xe4e1dd,
  .process = 0xb9c6d8,
  .thread = 0xcfdae8,
};

static const FpPalette dark_palette = {
  .dark = TRUE,
  .background = 0x1e1e1e,
  .text = 0xf4f0ec,
  .dim_text = 0xa39e98,
  .grid = 0x383635,
  .accent = 0x8cbcf5,
  .match = 0xae8ff5,
  .loss = 0xe01b24,
  .neutral = 0x3d3b3a,
  .process = 0x46556b,
  .thread = 0x3a4657,
};

static const FpPalette high_contrast_palettes[2] = {
  {
      .high_contrast = TRUE,
      .background = 0xffffff,
      .text = 0x000000,
      .dim_text = 0x33302d,
      .grid = 0xb5b1ac,
      .accent = 0x0a4ba0,
      .match = 0xb79af5,
      .loss = 0xc01018,
      .neutral = 0xcfcbc6,
      .process = 0xa3b4cc,
      .thread = 0xb9c8dc,
  },
  {
      .dark = TRUE,
      .high_contrast = TRUE,
      .background = 0x1e1e1e,
      .text = 0xffffff,
      .dim_text = 0xe0dcd7,
      .grid = 0x625f5c,
      .accent = 0xb0d4ff,
      .match = 0xc0a8fa,
      .loss = 0xff5a5f,
      .neutral = 0x504d4b,
      .process = 0x46556b,
      .thread = 0x404e62,
  },
};

const FpPalette *
fp_palette_get_high_contrast (gboolean dark)
{
  return &high_contrast_palettes[dark != FALSE];
}

const FpPalette *
fp_palette_get (gboolean dark)
{
  return dark ? &dark_palette : &light_palette;
}

guint8
fp_tint_for_name (const char *name)
{
  /* The multiplication spreads names that differ only in their last letter. */
  return (g_str_hash (name) * 0x9e3779b1u) >> 24;
}

FpColor
fp_palette_get_symbol_color (const FpPalette *palette, guint8 tint)
{
  /* From rose to gold. Every colour of a ramp takes the same ink. */
  static const FpColor ramps[2][5] = {
    { 0xf0908a, 0xf59c78, 0xf8ae6c, 0xf9c46f, 0xf4d884 },
    { 0xe58884, 0xe68f6c, 0xe69d5e, 0xe3b060, 0xdcc073 },
  };
  const FpColor *ramp = ramps[palette->dark];
  const double along = (tint >> 2) / 16.0;
  const int stop = (int)along;
  const FpColor hue = fp_color_mix (ramp[stop], ramp[stop + 1], along - stop);

  return fp_color_mix (hue, palette->background,
                       (tint & 3) * (palette->high_contrast ? 0.02 : 0.06));
}

FpColor
fp_palette_get_category_color (const FpPalette *palette, guint8 tint)
{
  /* No violet, which is for matches. */
  static const FpColor wheels[2][8] = {
    { 0xf2a0b8, 0xf59c80, 0xf8bd6f, 0xe6d878, 0xa9d68a, 0x7fd3b4, 0x80cbe0, 0x96b8f2 },
    { 0xdb8ca5, 0xe08d72, 0xe0a85e, 0xcbbe66, 0x94bf77, 0x6bbc9e, 0x6db5ca, 0x83a4de },
  };
  const FpColor *wheel = wheels[palette->dark];
  const double along = tint * 7 / 256.0;
  const int stop = (int)along;

  return fp_color_mix (wheel[stop], wheel[stop + 1], along - stop);
}

FpColor
fp_palette_get_state_color (const FpPalette *palette, FpState state)
{
  /* Light and dark, and then both in high contrast. */
  static const FpColor colors[FP_N_STATES][4] = {
    [FP_STATE_UNKNOWN] = { 0xd5d3d0, 0x484645, 0x74716d, 0xa5a29e },
    [FP_STATE_USER] = { 0x5fbf7f, 0x3c9c5f, 0x1c7d42, 0x5fcf88 },
    [FP_STATE_SYSCALL] = { 0x5c9ce6, 0x3f7fcc, 0x1c62bd, 0x70aef7 },
    [FP_STATE_INTERRUPTED] = { 0xe884b8, 0xb85489, 0xb52a72, 0xf08cc0 },
    [FP_STATE_PREEMPTED] = { 0xee8f3f, 0xcf7426, 0xb34f00, 0xf79a4a },
    [FP_STATE_BLOCKED] = { 0xb4b9c2, 0x5f6570, 0x535a68, 0xb4b9c2 },
    [FP_STATE_WAIT_THREAD] = { 0xe9cf6b, 0x9c862e, 0x856a00, 0xe0c454 },
    [FP_STATE_WAIT_TIMER] = { 0x8fd0e3, 0x34788f, 0x067394, 0x6cc8e3 },
    [FP_STATE_WAIT_BLOCK_DEVICE] = { 0xc09a78, 0x86603f, 0x80522a, 0xcda27c },
    [FP_STATE_WAIT_NETWORK] = { 0xa9a4ec, 0x625cb3, 0x584fc4, 0xa9a4f5 },
    [FP_STATE_WAIT_USER_INPUT] = { 0xbfd884, 0x667d30, 0x577512, 0xb2d16a },
    [FP_STATE_WAIT_IPI] = { 0x86d3c1, 0x2f7f6d, 0x0c7861, 0x6fd1ba },
    [FP_STATE_WAIT_IRQ] = { 0xd7a8d9, 0x87538a, 0x8e4093, 0xd7a0d9 },
    [FP_STATE_EXITED] = { 0xeceae8, 0x2e2d2c, 0xd5d3d0, 0x484645 },
  };

  g_return_val_if_fail (state < FP_N_STATES, palette->neutral);
  return colors[state][2 * palette->high_contrast + palette->dark];
}

FpColor
fp_color_mix (FpColor from, FpColor to, double amount)
{
  const guint32 part = (guint32)(amount * 256);
  const guint32 red_blue = ((from & 0xff00ff) * (256 - part) + (to & 0xff00ff) * part) >> 8;
  const guint32 green = ((from & 0xff00) * (256 - part) + (to & 0xff00) * part) >> 8;

  return (red_blue & 0xff00ff) | (green & 0xff00);
}

FpColor
fp_color_get_ink (FpColor fill)
{
  const guint luma = (54 * (fill >> 16) + 183 * ((fill >> 8) & 0xff) + 19 * (fill & 0xff)) >> 8;

  return luma > 128 ? 0x2a1c14 : 0xfff8f2;
}

FpColor
fp_palette_get_ink (const FpPalette *palette, FpColor fill, double fading)
{
  return fp_color_mix (fp_color_get_ink (fill), fill, palette->high_contrast ? 0 : fading);
}

void
fp_set_source_color (cairo_t *cr, FpColor color, double alpha)
{
  cairo_set_source_rgba (cr, (color >> 16) / 255.0, ((color >> 8) & 0xff) / 255.0,
                         (color & 0xff) / 255.0, alpha);
}

void
fp_rounded_rectangle (cairo_t *cr, const cairo_rectangle_t *box, double radius)
{
  const double r = fmin (radius, fmin (box->width, box->height) / 2);
  const double right = box->x + box->width;
  const double bottom = box->y + box->height;

  cairo_new_sub_path (cr);
  cairo_arc (cr, right - r, box->y + r, r, -G_PI_2, 0);
  cairo_arc (cr, right - r, bottom - r, r, 0, G_PI_2);
  cairo_arc (cr, box->x + r, bottom - r, r, G_PI_2, G_PI);
  cairo_arc (cr, box->x + r, box->y + r, r, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}
