/* The order in which a tree is printed. */
#pragma once

#include "calltree/fp-call-tree.h"
#include "eventtypes/fp-metric.h"

typedef struct
{
  FpNodeId node;
  guint32 parent_position; /* in the list */
  const char *name;
  FpValue weight;
} FpListedNode;

typedef FpValue (*FpWeighFunc) (FpNodeId node, gconstpointer data);

/* FpListedNode, depth first, with the heaviest child first and then by name. */
GArray *fp_list_tree (const FpCallTree *tree, FpWeighFunc weigh, gconstpointer data);
