#pragma once

#include "widgets/fp-flame-view.h"

/* Adds "Go to Longest Call" and "Go to Shortest Call" to the view's context menu. */
void fp_call_links_attach (FpFlameView *view);
