/* Text from a trace, as it is shown. */
#pragma once

#include "calltree/fp-call-tree.h"

/* In characters. A name can have many megabytes, and Pango shapes even what it ellipsizes. */
#define FP_MAX_NAME 600
#define FP_MAX_SENTENCE 2000

/* A copy that ends in "…" if it was cut. It reads no further than the cut. */
char *fp_text_shorten (const char *text, gsize max_characters);

/* The node's name, but in the user's language where Flamepath made it up. */
const char *fp_node_get_label (const FpCallTree *tree, FpNodeId node);
