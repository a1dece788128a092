/* Asks which part of a trace to open, for one that is too large to open whole. */
#pragma once

#include "app/fp-window.h"

void fp_range_dialog_show (FpWindow *window, const char *const *paths);
