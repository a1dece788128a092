/* Which of the kernel's threads a user-space event belongs to. In a container, its ids are not the
 * kernel's. */
#pragma once

#include "readers/ctf/fp-ctf-stream.h"
#include "scheduler/fp-scheduler.h"

typedef struct FpCtfThreads FpCtfThreads;

FpCtfThreads *fp_ctf_threads_new (FpBuilder *builder, FpScheduler *scheduler);
void fp_ctf_threads_free (FpCtfThreads *threads);
FpScheduler *fp_ctf_threads_get_scheduler (const FpCtfThreads *threads);

/* The thread's tid in the namespace at depth `level`. `pid_ns` is 0 where unknown. */
void fp_ctf_threads_add_vtid (
    FpCtfThreads *threads, guint32 thread, gint64 vtid, gint64 pid_ns, gint64 level);

/* `vpid` may be -1. A thread that the kernel's events do not explain is made from those ids. */
guint32
fp_ctf_threads_resolve (FpCtfThreads *threads, const FpCtfEvent *event, gint64 vpid, gint64 vtid);

/* For an event with no thread id. FP_NONE if the kernel's events do not tell. */
guint32 fp_ctf_threads_get_current (const FpCtfThreads *threads, guint32 cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpCtfThreads, fp_ctf_threads_free)
