/* Turns a kernel's events into thread states, wake-ups and CPU timelines, by the rules in
 * docs/thread-states.md. Call it in order of time, with one scheduler for a host. */
#pragma once

#include "model/fp-builder.h"
#include "scheduler/fp-kernel-event.h"
#include "scheduler/fp-process-notes.h"

typedef struct FpScheduler FpScheduler;

FpScheduler *fp_scheduler_new (FpBuilder *builder);

/* Gives the builder the states, and frees the scheduler. Count the builder's events first.
 * Without a single switch, there are no states. */
void fp_scheduler_finish (FpScheduler *scheduler);

/* For every event of the trace, as states are known from the first to the last. Returns the thread
 * in which it fired, or FP_NONE for the idle task or where the event does not say. */
guint32 fp_scheduler_add_event (FpScheduler *scheduler, const FpKernelEvent *event);

/* The CPU's events are missing from `at.time` to `until`. A CPU of FP_NONE means all of them. */
void fp_scheduler_lose (FpScheduler *scheduler, FpMoment at, FpTime until);

/* For what the trace says of processes beside its events. The ids are those of `current`. */
FpProcessNotes *fp_scheduler_get_process_notes (FpScheduler *scheduler);

/* See fp_builder_trim_states(). */
void fp_scheduler_trim (FpScheduler *scheduler);

/* The thread on the CPU; FP_NONE in an interrupt too. Once trimmed, the states no longer tell. */
guint32 fp_scheduler_get_running (const FpScheduler *scheduler, guint32 cpu);

/* The builder's thread for the task, or FP_NONE for the idle task. */
guint32 fp_scheduler_get_thread (FpScheduler *scheduler, const FpTask *task, FpTime time);

/* The thread that last had `tid`, or FP_NONE. */
guint32 fp_scheduler_find_thread (const FpScheduler *scheduler, gint64 tid);

/* FP_NONE if the CPU idles, or its thread is not known. */
guint32 fp_scheduler_get_current (const FpScheduler *scheduler, guint32 cpu);
gboolean fp_scheduler_is_on_cpu (const FpScheduler *scheduler, guint32 thread);
