/* Asks which stretch of a CTF trace to load, and loads it into the window. */
#pragma once

#include "app/fp-window.h"

void fp_range_dialog_show (FpWindow *window, const FpSources *sources);

/* For the open trace, or for one that the user chooses if that is not CTF. */
void fp_range_dialog_start (FpWindow *window);
