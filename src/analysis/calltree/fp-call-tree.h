/* A call tree: what the stacks did, summed by path. Immutable once made, and reference-counted.
 * Node 0 is the root, and a parent's id is less than its children's, so one loop over the ids in
 * either direction visits a tree of any depth. Children are in no particular order. */
#pragma once

#include "calltree/fp-statistic.h"

typedef guint32 FpNodeId;

#define FP_ROOT_NODE 0

/* What a node's `id` is. */
typedef enum
{
  FP_NODE_ROOT,
  FP_NODE_PROCESS,  /* an FpProcessId */
  FP_NODE_THREAD,   /* an FpThreadId */
  FP_NODE_FUNCTION, /* an FpFunctionId */
  FP_NODE_STATE,    /* an FpState: the leaf for time that a span spent not running */
  FP_NODE_NAME,     /* in a comparison, a frame that has only a name */
} FpNodeKind;

typedef struct
{
  FpNodeId parent;       /* FP_NONE for the root */
  FpNodeId first_child;  /* or FP_NONE */
  FpNodeId next_sibling; /* or FP_NONE */
  guint32 depth;
  guint32 id;
  guint8 kind;        /* FpNodeKind */
  guint8 is_estimate; /* the input has no stacks, and its costs were guessed from a call graph */
} FpNode;

/* The times of which each call has one. */
typedef enum
{
  FP_CALL_DURATION,
  FP_CALL_SELF,
  FP_CALL_CPU
} FpCallTime;

#define FP_N_CALL_TIMES (FP_CALL_CPU + 1)

typedef struct FpCallTree FpCallTree;

FpCallTree *fp_call_tree_ref (FpCallTree *tree);
void fp_call_tree_unref (FpCallTree *tree);

FpRecording *fp_call_tree_get_recording (const FpCallTree *tree);
guint32 fp_call_tree_get_n_nodes (const FpCallTree *tree);

/* Indexed by FpNodeId. */
const FpNode *fp_call_tree_get_nodes (const FpCallTree *tree);

/* "parse", "worker (8)", "[timer]"; a translated "all" for the root. */
const char *fp_call_tree_get_name (const FpCallTree *tree, FpNodeId node);

/* NULL unless the node is a function. */
const FpFunction *fp_call_tree_get_function (const FpCallTree *tree, FpNodeId node);

/* Cost vectors for fp_metric_evaluate(): of the node alone, and with all below it. */
const gint64 *fp_call_tree_get_self (const FpCallTree *tree, FpNodeId node);
const gint64 *fp_call_tree_get_total (const FpCallTree *tree, FpNodeId node);

/* The calls that the node stands for; -1 where the input does not count them. */
gint64 fp_call_tree_get_calls (const FpCallTree *tree, FpNodeId node);

/* NULL where no call has that time. A call whose entry the trace lacks is left out. */
const FpStatistic *
fp_call_tree_get_statistic (const FpCallTree *tree, FpNodeId node, FpCallTime time);

/* The node's total time in each FpState; NULL without thread states. */
const gint64 *fp_call_tree_get_state_times (const FpCallTree *tree, FpNodeId node);

/* The names from the outermost frame down to `node`, joined by `separator`. */
char *fp_call_tree_format_stack (const FpCallTree *tree, FpNodeId node, const char *separator);

/* The node of `tree` at the same path of names as `node` in `other`, or else the deepest one on
 * that path. It carries a zoom or a selection over to a new tree. */
FpNodeId
fp_call_tree_find_counterpart (const FpCallTree *tree, const FpCallTree *other, FpNodeId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCallTree, fp_call_tree_unref)
