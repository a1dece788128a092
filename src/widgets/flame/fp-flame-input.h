/* What the pointer, fingers and keys do on a flame graph's canvas. */
#pragma once

#include "widgets/flame/fp-flame-canvas.h"

void fp_flame_input_attach (FpFlameCanvas *canvas);
