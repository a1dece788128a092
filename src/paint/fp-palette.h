/* The colours of every picture, in light and in dark. */
#pragma once

#include "model/fp-state.h"

#include <cairo.h>

/* 0xRRGGBB. */
typedef guint32 FpColor;

typedef struct
{
  gboolean dark;
  gboolean high_contrast; /* then no text is faded */
  FpColor background;
  FpColor text;
  FpColor dim_text;
  FpColor grid;
  FpColor accent;  /* selection and focus */
  FpColor match;   /* what a search found */
  FpColor loss;    /* where the tracer lost events */
  FpColor neutral; /* the root of a tree, and whatever has no colour of its own */
  FpColor process;
  FpColor thread;
} FpPalette;

const FpPalette *fp_palette_get (gboolean dark);
const FpPalette *fp_palette_get_high_contrast (gboolean dark);

/* A name's place in the ranges of colours below. It is the same in every run. */
guint8 fp_tint_for_name (const char *name);

/* Warm colours, for functions. */
FpColor fp_palette_get_symbol_color (const FpPalette *palette, guint8 tint);

/* Colours from the whole wheel, for what is few and must be told apart, such as binaries. */
FpColor fp_palette_get_category_color (const FpPalette *palette, guint8 tint);

FpColor fp_palette_get_state_color (const FpPalette *palette, FpState state);

/* `from` at 0 and `to` at 1. */
FpColor fp_color_mix (FpColor from, FpColor to, double amount);

/* Near-black or near-white, whichever reads better on `fill`. */
FpColor fp_color_get_ink (FpColor fill);

/* That ink, faded towards `fill` for text of less importance. */
FpColor fp_palette_get_ink (const FpPalette *palette, FpColor fill, double fading);

void fp_set_source_color (cairo_t *cr, FpColor color, double alpha);

/* Adds a closed path. The radius shrinks to fit. */
void fp_rounded_rectangle (cairo_t *cr, const cairo_rectangle_t *box, double radius);
