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

/* The rest of a thread's or a process's label, after the host that it starts with in a recording of
 * several hosts. */
const char *fp_label_skip_host (const FpRecording *recording, guint32 host, const char *label);

/* The node's label, but with no host. */
const char *fp_node_get_brief_label (const FpCallTree *tree, FpNodeId node);
