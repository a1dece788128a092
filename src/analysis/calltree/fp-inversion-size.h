/* Whether a tree can be inverted, found out before the memory for it is taken. */
#pragma once

#include "calltree/fp-call-tree.h"

/* Whether the node's stack is one of those that inverting turns round. */
gboolean fp_call_tree_has_self_cost (const FpCallTree *tree, FpNodeId node);

gboolean
fp_call_tree_check_inversion (const FpCallTree *tree, GCancellable *cancellable, GError **error);
