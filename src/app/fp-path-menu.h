#pragma once

#include "widgets/fp-flame-view.h"

/* Adds the items that lead from a frame to a critical path. */
void fp_path_menu_attach (FpFlameView *view);
