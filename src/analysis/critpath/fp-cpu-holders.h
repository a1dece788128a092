/* Who had the CPU while a thread on a critical path waited for it. */
#pragma once

#include "base/fp-index.h"
#include "critpath/fp-critical-path.h"

typedef struct
{
  FpThreadId thread; /* FP_NONE for time in which the CPU was idle */
  gint64 time;
} FpCpuHolder;

/* A zeroed one is empty. Time for which the trace does not tell is in no holder. */
typedef struct
{
  FP_COLUMN (FpCpuHolder) list;
  FpIndex by_thread;
} FpCpuHolders;

/* `span` is the index of a preempted span. */
void fp_cpu_holders_add (FpCpuHolders *holders, const FpCriticalPath *path, gsize span);

/* Heaviest first. Nothing can be added afterwards. */
void fp_cpu_holders_sort (FpCpuHolders *holders);
void fp_cpu_holders_clear (FpCpuHolders *holders);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FpCpuHolders, fp_cpu_holders_clear)
