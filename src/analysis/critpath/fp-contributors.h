/* A path's time in a few rows that a person can act on. */
#pragma once

#include "critpath/fp-critical-path.h"
#include "critpath/fp-portion.h"

typedef enum
{
  FP_SCOPE_THREAD,
  FP_SCOPE_PROCESS_NAME, /* several threads, of processes with one name */
  FP_SCOPE_ANY,
} FpScope;

/* The word in machine formats: "process-name". */
const char *fp_scope_get_key (FpScope scope);

/* Time in one state, under one stack. */
typedef struct
{
  FpPortion portion;
  FpScope scope;
  FpStackId stack;    /* on the host of the portion's thread, without the kernel's frames */
  gboolean is_spread; /* over several of the calls made there */
  FpState state;
  FpNameId interrupt; /* these two are as in FpSpanCause */
  FpThreadId client;
  gint64 guessed; /* how much of the time */
} FpContributor;

typedef FP_COLUMN (FpContributor) FpContributors;

/* One for each thread, stack, state and client, in no order. */
FpContributors fp_contributors_list_pieces (const FpCriticalPath *path, GCancellable *cancellable);

/* Heaviest first, and they add up to the path's length. Small pieces are joined under their common
 * caller, then across the threads of one program, and at last by their state alone. */
FpContributors fp_contributors_find (const FpCriticalPath *path, GCancellable *cancellable);

/* The innermost function, or NULL where the stack is empty. */
const FpFunction *fp_contributor_get_function (const FpContributor *contributor,
                                               const FpRecording *recording);

/* The FpFunctionIds of its stack, outermost first. */
GArray *fp_contributor_list_functions (const FpContributor *contributor,
                                       const FpRecording *recording);

/* Its frame in a flame graph of the path, or the deepest one on the way there that the tree has. */
FpNodeId fp_contributor_find_node (const FpContributor *contributor,
                                   const FpCallTree *tree,
                                   gboolean is_inverted);
