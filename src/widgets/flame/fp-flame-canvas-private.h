/* Shared by the canvas and by its input. */
#pragma once

#include "widgets/flame/fp-flame-canvas.h"

/* What the pointer, fingers and keys do. */
void fp_flame_input_attach (FpFlameCanvas *canvas);
