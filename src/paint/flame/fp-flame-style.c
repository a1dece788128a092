#include "paint/flame/fp-flame-style.h"

G_DEFINE_ENUM_TYPE (FpColorMode,
                    fp_color_mode,
                    G_DEFINE_ENUM_VALUE (FP_COLOR_BY_SYMBOL, "symbol"),
                    G_DEFINE_ENUM_VALUE (FP_COLOR_BY_BINARY, "binary"))
