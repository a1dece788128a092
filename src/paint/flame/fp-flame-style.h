/* The choices of how a flame graph looks. */
#pragma once

#include "paint/fp-palette.h"

#include <glib-object.h>

typedef enum
{
  FP_COLOR_BY_SYMBOL, /* nick "symbol" */
  FP_COLOR_BY_BINARY, /* nick "binary" */
} FpColorMode;

#define FP_TYPE_COLOR_MODE (fp_color_mode_get_type ())
GType fp_color_mode_get_type (void);

typedef struct
{
  const FpPalette *palette;
  FpColorMode color_mode;
  gboolean root_on_top;
  gboolean shows_states; /* a thin row under each frame, with its time by thread state */
} FpFlameStyle;
