/* Finds the places on a sample's stack: from its call chain, its last branches, or by unwinding its
 * copy of the stack. One walker serves one thread. */
#pragma once

#include "base/fp-column.h"
#include "readers/perf/data/fp-perf-processes.h"

/* Why a stack does not reach its thread's first function. */
typedef enum
{
  FP_PERF_STACK_WHOLE,
  FP_PERF_STACK_PAST_COPY,
  FP_PERF_STACK_NO_BINARY,
  FP_PERF_STACK_NO_RULE,
  FP_PERF_STACK_OTHER_PROCESSOR,
  FP_PERF_STACK_NO_FRAME_POINTER,
  FP_PERF_STACK_PAST_LIMIT,
  FP_PERF_STACK_NEVER_CAME, /* its user part was deferred */
  FP_PERF_N_STACK_ENDS
} FpPerfStackEnd;

typedef struct FpPerfWalker FpPerfWalker;

typedef struct
{
  const FpPerfWalker *walker; /* which holds the places */
  guint32 first;
  guint32 length;
  FpPerfStackEnd end;
  gboolean is_deferred; /* its user part comes in a later record, with the same `cookie` */
  guint64 cookie;
} FpPerfChain;

FpPerfWalker *fp_perf_walker_new (FpPerfBinaries *binaries);
void fp_perf_walker_free (FpPerfWalker *self);

/* `record` is a sample or a deferred chain. `space` may be NULL, and then `generated` too. */
FpPerfChain fp_perf_walker_walk (FpPerfWalker *self,
                                 const FpPerfRecord *record,
                                 const FpPerfSpace *space,
                                 FpPerfBinary *generated);

/* Innermost first. They move with the next walk. */
const FpPerfPlace *const *fp_perf_chain_get_places (const FpPerfChain *chain);

/* Forgets the chains so far. */
void fp_perf_walker_reset (FpPerfWalker *self);
