/* For the code that makes trees. */
#pragma once

#include "base/fp-index.h"
#include "calltree/fp-tally.h"

struct FpCallTree
{
  FpRecording *recording;
  FP_COLUMN (FpNode) nodes;
  FpTally self;  /* with the statistics */
  FpTally total; /* filled by fp_call_tree_seal() */
  FpIndex children;
  guint32 calls_type;
  gboolean is_inverted;
  GPtrArray *names; /* of the FP_NODE_NAME nodes, by id; or NULL */
  char *state_names[FP_N_STATES];
};

/* Just the root. */
FpCallTree *fp_call_tree_new (FpRecording *recording);

/* FP_NONE if there is none. Only before the tree is sealed. */
FpNodeId
fp_call_tree_find_child (const FpCallTree *tree, FpNodeId parent, FpNodeKind kind, guint32 id);

/* Adds the child if it is new. */
FpNodeId fp_call_tree_get_child (FpCallTree *tree, FpNodeId parent, FpNodeKind kind, guint32 id);

/* For a tree whose maker finds the children itself, and may change their kinds and ids. The two
 * functions above do not work on it. */
FpNodeId fp_call_tree_add_child (FpCallTree *tree, FpNodeId parent, FpNodeKind kind, guint32 id);

/* Adds up the totals, after which nothing may change. */
gboolean fp_call_tree_seal (FpCallTree *tree, GError **error);

/* The node after `node` in a depth-first walk, or FP_NONE. `n_left` is how many nodes the walk
 * leaves on the way: 0 when it goes to a child. */
FpNodeId fp_call_tree_walk (const FpCallTree *tree, FpNodeId node, guint32 *n_left);
