/* Other views of a call tree. Thread and process roots stay on top, unless they are dropped. */
#pragma once

#include "calltree/fp-call-tree.h"

/* Applied in the order of the fields. A zeroed one changes nothing. */
typedef struct
{
  /* Drops the thread and process roots, as if the query had not been grouped. */
  gboolean ungroup;

  /* These frames leave every stack, and their self costs go to their callers. */
  const FpFunctionId *hidden_functions;
  gsize n_hidden_functions;
  const char *const *hidden_binaries; /* FpFunction.binary values; NULL-terminated, or NULL */

  /* Keeps only the stacks that hold `focus`, merged under it: from its outermost call down, which
   * gives its callees, or with `invert` from there up, which gives its callers. */
  gboolean has_focus;
  FpFunctionId focus;

  /* A function that is already on the stack goes back to that frame, so none appears twice. */
  gboolean collapse_recursion;

  /* Innermost frame first. A node's calls and statistics are then those of the innermost function,
   * when called through that chain. */
  gboolean invert;
} FpReshape;

FpCallTree *fp_call_tree_reshape (FpCallTree *tree,
                                  const FpReshape *reshape,
                                  GCancellable *cancellable,
                                  GError **error);
